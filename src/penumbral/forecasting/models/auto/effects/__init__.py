"""Rules on the calendar and on exogenous variables, whose effects the filters never see."""
