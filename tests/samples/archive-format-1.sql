PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE about (key text primary key, value text not null);
INSERT INTO "about" VALUES('project','/home/user/project');
INSERT INTO "about" VALUES('memory','/home/user/project');
CREATE TABLE files (path text primary key, session text, agent text, stamp text, offset int, uuid text);
INSERT INTO "files" VALUES('/home/user/.claude/projects/-home-user-project/785e0e4d-b303-4e17-9a36-6eacf160dc2e/subagents/agent-addf01781085e5129.jsonl','785e0e4d-b303-4e17-9a36-6eacf160dc2e','addf01781085e5129','9118 1798782958793144815',7383,'7923e9c1-26db-49dd-a3f9-a6ad0a068ca9');
INSERT INTO "files" VALUES('/home/user/.claude/projects/-home-user-project/785e0e4d-b303-4e17-9a36-6eacf160dc2e.jsonl','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','63853 1798782958792720578',59724,'21ce25ac-7df5-4f31-9ee0-dc5d3d722bcf');
INSERT INTO "files" VALUES('/home/user/.claude/projects/-home-user-project/becfe24e-8c21-41b2-8f1d-5d4b445aaca1.jsonl','becfe24e-8c21-41b2-8f1d-5d4b445aaca1','','28363 1798782958792251584',24096,'86b09953-3868-494f-927d-b2dc987bce18');
INSERT INTO "files" VALUES('/home/user/.claude/projects/-home-user-project/cc3bfa6a-ff98-4fa1-8b1f-e50198d46730.jsonl','cc3bfa6a-ff98-4fa1-8b1f-e50198d46730','','3596 1798782958792457563',0,'');
CREATE TABLE forgotten (session text, since text not null, until text not null);
INSERT INTO "forgotten" VALUES('becfe24e-8c21-41b2-8f1d-5d4b445aaca1','1971-01-01T00:00:00.000Z','3000-01-01T23:59:59.999Z');
CREATE TABLE forgotten_turns (uuid text primary key) without rowid;
INSERT INTO "forgotten_turns" VALUES('3976d59a-2626-4b8c-8ed8-b8d75b1269f9');
INSERT INTO "forgotten_turns" VALUES('86b09953-3868-494f-927d-b2dc987bce18');
CREATE TABLE turns (
        id integer primary key autoincrement, uuid text not null unique, session text not null, agent text not null,
        time text not null, role text not null, branch text not null, text text not null
    );
INSERT INTO "turns" VALUES(1,'264cb315-3eda-4721-a6ed-49c6bf5de7ff','785e0e4d-b303-4e17-9a36-6eacf160dc2e','addf01781085e5129','2027-01-01T04:17:52.228Z','user','main','Find other uses of port 8080.');
INSERT INTO "turns" VALUES(2,'7923e9c1-26db-49dd-a3f9-a6ad0a068ca9','785e0e4d-b303-4e17-9a36-6eacf160dc2e','addf01781085e5129','2027-01-01T04:17:52.420Z','assistant','main','No other file uses port 8080.');
INSERT INTO "turns" VALUES(3,'b858df9d-6e24-4205-9574-f276706ef3c9','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:50.225Z','user','main','Move staging to port 9090 and remember why.');
INSERT INTO "turns" VALUES(4,'abb81602-f5bd-49b0-88e5-0fd9980773b0','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:50.494Z','call','main','Read
file_path: /home/user/project/src/app.py');
INSERT INTO "turns" VALUES(5,'e171001c-0e1b-404b-9845-e61ee41022e2','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:50.904Z','call','main','Edit
file_path: /home/user/project/src/app.py
old_string: 8080
new_string: 9090');
INSERT INTO "turns" VALUES(6,'2f6e7af5-2c6a-4811-83f1-ba25c9058dd6','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:51.262Z','output','main','The file /home/user/project/src/app.py has been updated successfully. (file state is current in your context — no need to Read it back)');
INSERT INTO "turns" VALUES(7,'e8631630-6a3a-449a-aaac-7699c8fff8c3','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:51.303Z','call','main','Bash
command: git status --short');
INSERT INTO "turns" VALUES(8,'5e002122-3f44-44ca-89c5-ffa367714c5a','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:51.689Z','output','main','M src/app.py');
INSERT INTO "turns" VALUES(9,'e98e0aaf-6273-4059-afa3-acd190f1e61b','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:51.722Z','call','main','Read
file_path: /home/user/project/missing.txt');
INSERT INTO "turns" VALUES(10,'4e1844f4-b7fd-4f3e-a217-fa6b0371f7fe','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:52.112Z','call','main','Agent
subagent_type: general-purpose
description: Find port uses
prompt: Find other uses of port 8080.');
INSERT INTO "turns" VALUES(11,'ad650701-8d73-48c1-9449-7084cd4c1922','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:52.750Z','output','main','[client text removed]');
INSERT INTO "turns" VALUES(12,'c247da74-3cea-411e-8d40-6770915f7e8f','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:52.785Z','call','main','Write
file_path: /home/user/project/memory/staging-port.md
content: ---
name: staging-port
description: Staging listens on 9090
type: project
---
The proxy took 8080 on 2026-12-30. See [[deploy-day]].');
INSERT INTO "turns" VALUES(13,'839d1763-c96a-4a1d-bf6b-5ec0079a4495','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:53.144Z','output','main','File created successfully at: /home/user/project/memory/staging-port.md');
INSERT INTO "turns" VALUES(14,'b97cac7b-75ba-4dfb-a87a-64db4b82aae1','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:53.169Z','assistant','main','Saved the staging port.');
INSERT INTO "turns" VALUES(15,'eda06e75-e228-41ce-9ece-8154d21c561a','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:53.355Z','assistant','main','I will index it next.');
INSERT INTO "turns" VALUES(16,'fad2c5e0-bad1-47bb-94d6-ddb631ad0dfa','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:54.979Z','summary','main','[client text removed]

Summary:
Staging moved to port 9090 because the proxy took 8080.

[client text removed]');
INSERT INTO "turns" VALUES(17,'49421987-987d-486c-ae3f-4fe032ae3298','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:54.596Z','user','main','/compact keep the port');
INSERT INTO "turns" VALUES(18,'ff104124-7701-4892-9112-16e06184d2d1','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:56.589Z','user','main','Which port does staging use?');
INSERT INTO "turns" VALUES(19,'21ce25ac-7df5-4f31-9ee0-dc5d3d722bcf','785e0e4d-b303-4e17-9a36-6eacf160dc2e','','2027-01-01T04:17:56.909Z','assistant','main','Port 9090.');
CREATE TABLE worktrees (path text primary key);
INSERT INTO "worktrees" VALUES('/home/user/project');
CREATE INDEX turns_by_session on turns (session, agent);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('turns',26);
COMMIT;
