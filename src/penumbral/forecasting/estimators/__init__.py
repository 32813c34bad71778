"""The models as classes for one series, which also run inside scikit-learn and statsforecast."""
