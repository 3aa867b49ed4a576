-- A field's columns have its declared meanings, in events as in event_details.
COMMENT ON COLUMN events.country_code IS 'ISO 3166-1 alpha-2 code of where it took place. NA is Namibia. Null if unknown.';
COMMENT ON COLUMN events.longitude IS 'Degrees east (WGS 84).';
COMMENT ON COLUMN events.size_low IS 'The lowest number of participants that any of its articles implies.';
COMMENT ON COLUMN events.size_high IS 'The highest number of participants that any of its articles implies.';
COMMENT ON COLUMN events.confidence IS 'From 0 to 1: its surest sentence''s probability times that article''s score, or 1 if a person has checked it. It says nothing of the date or place.';
