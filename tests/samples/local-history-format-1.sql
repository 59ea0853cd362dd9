-- Local history in format 1: a note was added, and that was undone.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE changes (step text, path text, old text, new text, written real);
INSERT INTO "changes" VALUES('local-b4c8243e19','memory/MEMORY.md','','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',1.79887448948580884935e+09);
INSERT INTO "changes" VALUES('local-8e3ca5b738','memory/MEMORY.md','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9','eb703a13c2eba05f6cf0aa940a10139851cb5a57',1.79887448988368034365e+09);
INSERT INTO "changes" VALUES('local-8e3ca5b738','memory/ports.md','','29a965d1ad110cfb044463f4f2df9b1cdc79d3b9',1.79887448988368296625e+09);
INSERT INTO "changes" VALUES('local-b52798b449','memory/MEMORY.md','eb703a13c2eba05f6cf0aa940a10139851cb5a57','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',1.79887449018212890626e+09);
INSERT INTO "changes" VALUES('local-b52798b449','memory/ports.md','29a965d1ad110cfb044463f4f2df9b1cdc79d3b9','',1.79887449018213176725e+09);
CREATE TABLE steps (
        id text primary key, time real, root text, scope text, agent text, session text, command text, can_undo int
    );
INSERT INTO "steps" VALUES('local-b4c8243e19',1.79887448987393879897e+09,'/home/user/project','','','','',0);
INSERT INTO "steps" VALUES('local-8e3ca5b738',1.79887448988425564765e+09,'/home/user/project','','','','memlint add',0);
INSERT INTO "steps" VALUES('local-b52798b449',1.79887449018276810645e+09,'/home/user/project','','','','memlint undo',0);
CREATE TABLE texts (id text primary key, data blob);
INSERT INTO "texts" VALUES('9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9',X'789C5356F04DCDCD2FAAE402000CEC02C7');
INSERT INTO "texts" VALUES('eb703a13c2eba05f6cf0aa940a10139851cb5a57',X'789C5356F04DCDCD2FAAE4E2D255882EC82F2A298ED500537AB9299A0A8F1AA6280480785C000DB70DEE');
INSERT INTO "texts" VALUES('29a965d1ad110cfb044463f4f2df9b1cdc79d3b9',X'789C1DCBC109C0200C40D17BA6C802168FE214854E103495408D1273E9F6955E3FEF871040A973C639CC17545EC564BA0CCD78FEA9B35325A70C88FECE4D8D6F36D6C210F60E9753136DF8C872D6854331C5140FF800B6881E38');
CREATE TABLE uncommitted (root text, path text, id text, primary key (root, path));
INSERT INTO "uncommitted" VALUES('/home/user/project','memory/MEMORY.md','9f1fa92e00e12f7c3fe2c8c5ad27f4c7362170b9');
INSERT INTO "uncommitted" VALUES('/home/user/project','memory/ports.md','');
CREATE INDEX changes_by_step on changes (step);
CREATE INDEX changes_by_path on changes (path);
COMMIT;
