-- Local history in format 1: a note was added, and that was undone.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE changes (step text, path text, old text, new text, written real);
INSERT INTO "changes" VALUES('local-0e2b48619d','memory/MEMORY.md','','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',1.79887596218813204758e+09);
INSERT INTO "changes" VALUES('local-880cbd9a3e','memory/MEMORY.md','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9','eb703a13c2eba05f6cf0aa940a10139851cb5a57',1.798875962520578146e+09);
INSERT INTO "changes" VALUES('local-880cbd9a3e','memory/ports.md','','29a965d1ad110cfb044463f4f2df9b1cdc79d3b9',1.79887596252058243754e+09);
INSERT INTO "changes" VALUES('local-62d8a69fa5','memory/MEMORY.md','eb703a13c2eba05f6cf0aa940a10139851cb5a57','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',1.79887596267408299451e+09);
INSERT INTO "changes" VALUES('local-62d8a69fa5','memory/ports.md','29a965d1ad110cfb044463f4f2df9b1cdc79d3b9','',1.79887596267408609394e+09);
CREATE TABLE heads (worktree text primary key, id text);
INSERT INTO "heads" VALUES('',NULL);
CREATE TABLE steps (
        id text primary key, time real, worktree text, scope text, agent text, session text, command text, can_undo int
    );
INSERT INTO "steps" VALUES('local-0e2b48619d',1.79887596251687121393e+09,'','','','','',0);
INSERT INTO "steps" VALUES('local-880cbd9a3e',1.79887596252072453498e+09,'','','','','memlint add',0);
INSERT INTO "steps" VALUES('local-62d8a69fa5',1.79887596267418575293e+09,'','','','','memlint undo',0);
CREATE TABLE texts (id text primary key, data blob);
INSERT INTO "texts" VALUES('9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',X'789C5356F04DCDCD2FAAE402000CEC02C7');
INSERT INTO "texts" VALUES('eb703a13c2eba05f6cf0aa940a10139851cb5a57',X'789C5356F04DCDCD2FAAE4E2D255882EC82F2A298ED500537AB9299A0A8F1AA6280480785C000DB70DEE');
INSERT INTO "texts" VALUES('29a965d1ad110cfb044463f4f2df9b1cdc79d3b9',X'789C1DCBC109C0200C40D17BA6C802168FE214854E103495408D1273E9F6955E3FEF871040A973C639CC17545EC564BA0CCD78FEA9B35325A70C88FECE4D8D6F36D6C210F60E9753136DF8C872D6854331C5140FF800B6881E38');
CREATE TABLE uncommitted (worktree text, path text, id text, primary key (worktree, path));
INSERT INTO "uncommitted" VALUES('','memory/MEMORY.md','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9');
INSERT INTO "uncommitted" VALUES('','memory/ports.md','');
CREATE INDEX changes_by_step on changes (step);
CREATE INDEX changes_by_path on changes (path);
COMMIT;
