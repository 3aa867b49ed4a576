"""Conditional logits, fitted to the shipped coder's training texts with their coded spans.

Those texts have few small namesakes, so the weights of qualifiers and units were given bounds.
"""

# Log-odds against a place that the gazetteer lacks.
NAME_WEIGHTS = {
    "abroad": -2.1,
    "article_against": -2.0,
    "article_for": 1.4,
    "at_home": 1.3,
    "belies_unit": -3.0,
    "fits_unit": 1.5,
    "has_seat": -3.5,
    "home_region_named": 1.5,
    "inside_qualifier": 3.0,
    "is_capital": 1.3,
    "is_district": -2.0,
    "is_large": 0.9,
    "is_other_name": -0.3,
    "is_partial": -1.6,
    "is_quarter": -0.9,
    "is_region": -1.0,
    "is_respelt": -5.2,
    "list_against": -1.0,
    "listed": -1.0,
    "nearness": 0.7,
    "outside_qualifier": -2.0,
    "population": 0.7,
    "region_named": 2.0,
    "region_shared": 0.7,
}
# Log-odds against a country that nothing points to.
COUNTRY_WEIGHTS = {
    "any": -0.4,
    "article": 0.9,
    "dateline": 1.1,
    "first_in_sentences": 0.4,
    "grievance": -0.9,
    "lead": 0.5,
    "other_events": 1.0,
    "outlet": 2.5,
    "outlet_belied": -0.5,
    "participants": -0.5,
    "sentence_before": 0.5,
    "sentences": 0.5,
    "share": 0.7,
    "well_known": 0.9,
}
# Log-odds against a town that the article does not give.
TOWN_WEIGHTS = {
    "any": -0.7,
    "dateline": -1.3,
    "grievance": -0.9,
    "is_armed": -0.2,
    "is_local": 1.3,
    # Not fitted: in coded texts the only town is marked, where the coder may leave it.
    "is_only_town": 1.0,
    "is_past": -0.4,
    "is_region": -0.6,
    "is_strike": -0.1,
    "lead": 1.3,
    "local_dateline": 1.3,
    "outlet": 0.5,
    "participants": -1.0,
    "sentence_before": 0.2,
    "sentences": 1.7,
}
