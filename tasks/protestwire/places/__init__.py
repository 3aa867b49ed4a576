"""The gazetteer: GeoNames, offline."""
