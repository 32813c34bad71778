"""The example files inside the package."""

from pathlib import Path

FOLDER = Path(__file__).parent / "data"

EXAMPLES = {
    "laptops.csv": "Four laptops as complex picture fuzzy sets, from Qu et al. (2022)",
    "series.csv": "The 43 values of the circular Pythagorean forecasting paper",
    "arrivals.csv": "Two years of daily arrivals at a hospital (made up)",
    "wards.csv": "A year of daily admissions to four wards (made up)",
    "stays.csv": "Half a year of stays in two wards (made up)",
    "survey.csv": "A staff survey on a five-point scale (made up)",
    "votes.csv": "A council's votes (made up)",
    "interviews.xlsx": "Five judges' sheets on three candidates (made up)",
    "pairwise.csv": "Their three criteria, compared in pairs (made up)",
    "profiles.csv": "Three kinds of laptop, to recognise the four against (made up)",
}
