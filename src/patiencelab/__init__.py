"""Card solitaires with exact odds, and estimators graded against them."""
