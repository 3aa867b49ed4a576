-- Unlogged, since whatever is missing from it is read again.
CREATE UNLOGGED TABLE shared_blocks (
    run_id     bigint NOT NULL,
    position   integer NOT NULL,
    reading    text COLLATE "C" NOT NULL,
    block      integer NOT NULL,
    records    text,
    claimed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (run_id, position, reading, block)
);
ALTER TABLE shared_blocks ALTER records SET STORAGE EXTERNAL, ALTER records SET STATISTICS 0;
COMMENT ON TABLE shared_blocks IS 'Pieces of a large file that several workers are reading. Empty between runs.';
COMMENT ON COLUMN shared_blocks.run_id IS 'The run.';
COMMENT ON COLUMN shared_blocks.position IS 'The file''s place among the run''s.';
COMMENT ON COLUMN shared_blocks.reading IS 'Hash of the file''s bytes and of the options that it is read with.';
COMMENT ON COLUMN shared_blocks.block IS 'Number of the piece, from 0.';
COMMENT ON COLUMN shared_blocks.records IS 'Its articles and rejections as JSON. Null while it is being read, or if the worker that stores the file has read it.';
COMMENT ON COLUMN shared_blocks.claimed_at IS 'When a worker began on it.';

-- It holds raw records, and analysts are given every new table.
DO $$
DECLARE
    analyst name;
BEGIN
    FOR analyst IN SELECT rolname FROM pg_roles
                   WHERE shobj_description(oid, 'pg_authid') = 'protestwire analyst'
    LOOP
        EXECUTE format('REVOKE ALL ON shared_blocks FROM %I', analyst);
    END LOOP;
END
$$;
