-- The cache index. Migrations run in order, each in one transaction, and PRAGMA user_version holds
-- the number of the last. A released migration is never edited.

-- The result of one step for one target, or of all the steps for one source file.
CREATE TABLE entries (
  id        INTEGER PRIMARY KEY,
  key       BLOB NOT NULL,     -- what is known before the work starts
  variant   BLOB NOT NULL,     -- what the work turned out to depend on, such as headers
  step      TEXT NOT NULL,
  target    TEXT NOT NULL,
  record    BLOB NOT NULL,     -- see cache/record.hpp
  last_used INTEGER NOT NULL,  -- nanoseconds since the epoch
  UNIQUE (key, variant)
);
CREATE INDEX entries_by_last_use ON entries (last_used);

CREATE TABLE blobs (
  digest BLOB PRIMARY KEY,
  bytes  INTEGER NOT NULL,  -- on disk
  users  INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX unused_blobs ON blobs (users) WHERE users = 0;

CREATE TABLE entry_blobs (
  entry  INTEGER NOT NULL,
  digest BLOB NOT NULL,
  PRIMARY KEY (entry, digest)
) WITHOUT ROWID;

-- One row, kept by the triggers, so that no request has to scan a table.
CREATE TABLE totals (
  entries INTEGER NOT NULL,
  bytes   INTEGER NOT NULL
);
INSERT INTO totals VALUES (0, 0);

CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
  UPDATE totals SET entries = entries + 1, bytes = bytes + length(new.record);
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
  UPDATE totals SET entries = entries - 1, bytes = bytes - length(old.record);
  UPDATE blobs SET users = users - 1
    WHERE digest IN (SELECT digest FROM entry_blobs WHERE entry = old.id);
  DELETE FROM entry_blobs WHERE entry = old.id;
END;
CREATE TRIGGER blob_used AFTER INSERT ON entry_blobs BEGIN
  UPDATE blobs SET users = users + 1 WHERE digest = new.digest;
END;
CREATE TRIGGER blob_added AFTER INSERT ON blobs BEGIN
  UPDATE totals SET bytes = bytes + new.bytes;
END;
CREATE TRIGGER blob_removed AFTER DELETE ON blobs BEGIN
  UPDATE totals SET bytes = bytes - old.bytes;
END;

-- Digests of compilers and other large files, good while the file's stamp stays the same.
CREATE TABLE files (
  path   TEXT PRIMARY KEY,
  stamp  INTEGER NOT NULL,
  digest BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE counters (
  name    TEXT NOT NULL,  -- hit, miss, bypass, saved_ms or remote
  subject TEXT NOT NULL,  -- the step, the reason for a bypass, or what the shared cache did
  target  TEXT NOT NULL,
  value   INTEGER NOT NULL,
  PRIMARY KEY (name, subject, target)
) WITHOUT ROWID;

-- The newest compile of each source to each output. See cache/history.hpp.
CREATE TABLE history (
  subject TEXT NOT NULL,
  folder  TEXT NOT NULL,
  output  TEXT NOT NULL,
  build   TEXT NOT NULL,
  time    INTEGER NOT NULL,  -- nanoseconds since the epoch
  details BLOB NOT NULL,
  facts   BLOB NOT NULL,
  UNIQUE (subject, folder, output)
);
