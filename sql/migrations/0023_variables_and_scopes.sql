-- Scopes ------------------------------------------------------------------------------------------

CREATE TABLE scopes (
    scope     text PRIMARY KEY,
    filters   jsonb NOT NULL,
    is_in_use boolean NOT NULL DEFAULT false,
    saved_by  text NOT NULL,
    saved_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX one_scope_in_use ON scopes (is_in_use) WHERE is_in_use;
COMMENT ON TABLE scopes IS 'Saved filters, which say what events a study is about. They apply to pages, counts and exports, and to no table or view.';
COMMENT ON COLUMN scopes.scope IS 'Its name.';
COMMENT ON COLUMN scopes.filters IS 'The value of each filter.';
COMMENT ON COLUMN scopes.is_in_use IS 'Whether it applies wherever no other is named.';
COMMENT ON COLUMN scopes.saved_by IS 'The account that saved it.';
COMMENT ON COLUMN scopes.saved_at IS 'When.';
