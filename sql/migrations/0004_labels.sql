-- Labels keep their own copy of the text and have no foreign key to articles or sentences: they must
-- outlive a revised or deleted article. Every writer first locks `labels`, and numbers its own rows.

CREATE TABLE labelled_articles (
    labelled_article_id bigint PRIMARY KEY,
    name                text,
    url                 text,
    article_id          text COLLATE "C",
    split               text NOT NULL CHECK (split IN ('train', 'validation', 'test'))
);
CREATE INDEX ON labelled_articles (article_id) WHERE article_id IS NOT NULL;
COMMENT ON TABLE labelled_articles IS 'What is split: an article with labels, or a sentence that came without an article.';
COMMENT ON COLUMN labelled_articles.labelled_article_id IS 'Number of the labelled article.';
COMMENT ON COLUMN labelled_articles.name IS 'The id that it came with, else its URL. Two articles may share one. Null for a lone sentence.';
COMMENT ON COLUMN labelled_articles.url IS 'Address as given.';
COMMENT ON COLUMN labelled_articles.article_id IS 'The row of articles that it was found to be, if any.';
COMMENT ON COLUMN labelled_articles.split IS 'train, validation or test. It never changes.';

CREATE TABLE labelled_sentences (
    labelled_sentence_id bigint PRIMARY KEY,
    labelled_article_id  bigint NOT NULL REFERENCES labelled_articles ON DELETE CASCADE,
    position             integer,
    text                 text NOT NULL,
    source               text,
    country              text,
    is_withheld          boolean NOT NULL DEFAULT false
);
CREATE INDEX ON labelled_sentences (labelled_article_id);
COMMENT ON TABLE labelled_sentences IS 'Sentences with one label or more.';
COMMENT ON COLUMN labelled_sentences.labelled_sentence_id IS 'Number of the sentence.';
COMMENT ON COLUMN labelled_sentences.labelled_article_id IS 'Its article.';
COMMENT ON COLUMN labelled_sentences.position IS 'Place in the article, as given. Null if none was.';
COMMENT ON COLUMN labelled_sentences.text IS 'The sentence as it was labelled.';
COMMENT ON COLUMN labelled_sentences.source IS 'The outlet or collection.';
COMMENT ON COLUMN labelled_sentences.country IS 'The country, as given.';
COMMENT ON COLUMN labelled_sentences.is_withheld IS 'Whether it is kept from training and scoring, because another split has a copy of it or of its article.';

CREATE TABLE labels (
    label_id             bigint PRIMARY KEY,
    labelled_sentence_id bigint NOT NULL REFERENCES labelled_sentences ON DELETE CASCADE,
    origin               text NOT NULL CHECK (origin <> ''),
    labeller             text NOT NULL CHECK (labeller <> ''),
    is_event             boolean NOT NULL,
    kind                 event_kind CHECK (kind IS NULL OR is_event),
    is_final             boolean NOT NULL DEFAULT false,
    labelled_at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (labelled_sentence_id, origin, labeller)
);
COMMENT ON TABLE labels IS 'What each labeller said of a sentence. sentence_labels has the outcome.';
COMMENT ON COLUMN labels.label_id IS 'Number of the label.';
COMMENT ON COLUMN labels.labelled_sentence_id IS 'The sentence.';
COMMENT ON COLUMN labels.origin IS 'The file, data set or sample that the label belongs to.';
COMMENT ON COLUMN labels.labeller IS 'The person or model that gave it.';
COMMENT ON COLUMN labels.is_event IS 'Whether the sentence mentions a protest event. A planned one does not count.';
COMMENT ON COLUMN labels.kind IS 'Kind of event, if one was given.';
COMMENT ON COLUMN labels.is_final IS 'Whether it settles a dispute: it then outweighs all other labels of the sentence.';
COMMENT ON COLUMN labels.labelled_at IS 'When it was stored or last corrected.';

CREATE VIEW sentence_labels AS
WITH latest AS (
    SELECT DISTINCT ON (labelled_sentence_id, labeller) *
    FROM labels
    ORDER BY labelled_sentence_id, labeller, is_final DESC, labelled_at DESC, label_id DESC
), counted AS (
    SELECT *, count(*) OVER (PARTITION BY labelled_sentence_id) AS labellers,
           count(*) OVER (PARTITION BY labelled_sentence_id, is_event) AS agreeing,
           first_value(kind) OVER (
               PARTITION BY labelled_sentence_id, is_event
               ORDER BY kind IS NULL, is_final DESC, labelled_at DESC, label_id DESC
           ) AS latest_kind
    FROM latest
), decided AS (
    SELECT DISTINCT ON (labelled_sentence_id) *
    FROM counted
    ORDER BY labelled_sentence_id, is_final DESC, CASE WHEN NOT is_final THEN agreeing END DESC,
             labelled_at DESC, label_id DESC
)
SELECT labelled_sentence_id, labelled_article_id, name AS article_name, article_id, position, text,
       is_event, latest_kind::text AS kind, split, is_withheld, source, country, url, labellers,
       agreeing < labellers AND NOT is_final AS is_disputed, labelled_at
FROM decided
JOIN labelled_sentences USING (labelled_sentence_id)
JOIN labelled_articles USING (labelled_article_id);
COMMENT ON VIEW sentence_labels IS 'One row for each labelled sentence. Models learn from, and are scored on, those that are not withheld.';
COMMENT ON COLUMN sentence_labels.labelled_sentence_id IS 'The sentence. Join labels on it for origins and labellers.';
COMMENT ON COLUMN sentence_labels.labelled_article_id IS 'Its article. A lone sentence has one to itself.';
COMMENT ON COLUMN sentence_labels.article_name IS 'The id that the article came with, else its URL.';
COMMENT ON COLUMN sentence_labels.article_id IS 'The row of articles that it was found to be, if any.';
COMMENT ON COLUMN sentence_labels.position IS 'Place in the article, as given. It need not agree with sentences.position.';
COMMENT ON COLUMN sentence_labels.text IS 'The sentence as it was labelled.';
COMMENT ON COLUMN sentence_labels.is_event IS 'The latest final label, else the majority of the labellers, else the latest label.';
COMMENT ON COLUMN sentence_labels.kind IS 'The final kind, else the latest that was given. Null for other sentences.';
COMMENT ON COLUMN sentence_labels.split IS 'train, validation or test.';
COMMENT ON COLUMN sentence_labels.is_withheld IS 'Whether it is kept from training and scoring, because another split has a copy of it or of its article.';
COMMENT ON COLUMN sentence_labels.source IS 'The outlet or collection.';
COMMENT ON COLUMN sentence_labels.country IS 'The country, as given.';
COMMENT ON COLUMN sentence_labels.url IS 'The article''s address, as given.';
COMMENT ON COLUMN sentence_labels.labellers IS 'How many labelled it.';
COMMENT ON COLUMN sentence_labels.is_disputed IS 'Whether they disagree on is_event, and no label is final.';
COMMENT ON COLUMN sentence_labels.labelled_at IS 'When the deciding label was stored or last corrected.';
