CREATE TABLE outlets (
    name             text PRIMARY KEY,
    country_code     text,
    time_zone        text,
    is_country_set   boolean NOT NULL DEFAULT false,
    is_time_zone_set boolean NOT NULL DEFAULT false,
    learned_from     text
);
COMMENT ON TABLE outlets IS 'Where each outlet is at home, as a user set it or as its articles show.';
COMMENT ON COLUMN outlets.name IS 'As in articles.source.';
COMMENT ON COLUMN outlets.country_code IS 'Its home country, ISO 3166 alpha-2. Null if it is unknown, or the outlet reports the world''s news.';
COMMENT ON COLUMN outlets.time_zone IS 'The IANA zone in which its times in UTC become days of publication.';
COMMENT ON COLUMN outlets.is_country_set IS 'Whether a user set the country, which is then not learned.';
COMMENT ON COLUMN outlets.is_time_zone_set IS 'Whether a user set the time zone, which is then not learned.';
COMMENT ON COLUMN outlets.learned_from IS 'Hash of the sample of its articles that was last read.';

CREATE TABLE own_places (
    name         text NOT NULL,
    country_code text NOT NULL,
    region       text,
    district     text,
    latitude     double precision NOT NULL CHECK (latitude BETWEEN -90 AND 90),
    longitude    double precision NOT NULL CHECK (longitude BETWEEN -180 AND 180),
    other_names  text[] NOT NULL
);
COMMENT ON TABLE own_places IS 'Towns that a user added to the gazetteer.';
COMMENT ON COLUMN own_places.name IS 'The town, as events are to give it.';
COMMENT ON COLUMN own_places.country_code IS 'ISO 3166 alpha-2.';
COMMENT ON COLUMN own_places.region IS 'Its first-level region.';
COMMENT ON COLUMN own_places.district IS 'Its second-level region.';
COMMENT ON COLUMN own_places.latitude IS 'Degrees north.';
COMMENT ON COLUMN own_places.longitude IS 'Degrees east.';
COMMENT ON COLUMN own_places.other_names IS 'Other ways in which the news writes it.';
