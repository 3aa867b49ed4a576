"""From a site's feeds and sitemaps to WARC records. No database."""
