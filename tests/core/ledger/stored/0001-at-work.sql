BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE counters (
	name TEXT NOT NULL, 
	period BIGINT NOT NULL, 
	value BIGINT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('decision/slack/THOME',0,3);
INSERT INTO "counters" VALUES('requests/slack/THOME/U00000001',1798520400,3);
INSERT INTO "counters" VALUES('requests/slack/THOME',1798520400,4);
INSERT INTO "counters" VALUES('plan/slack/THOME',0,1);
INSERT INTO "counters" VALUES('requests/slack/THOME/U00000003',1798520400,1);
CREATE TABLE decisions (
	"key" TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	seq INTEGER NOT NULL, 
	delivery TEXT, 
	created_at BIGINT NOT NULL, 
	asker TEXT NOT NULL, 
	question_hash TEXT NOT NULL, 
	search TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY ("key"), 
	CONSTRAINT decisions_number UNIQUE (platform, workspace, seq), 
	CONSTRAINT decisions_delivery UNIQUE (delivery)
);
INSERT INTO "decisions" VALUES('9f6182dcbe9041fe8577ca392fb39bcc','slack','THOME','C00000002',1,'slack/THOME/trigger.00000006',1798520870,'U00000001','91c476faba328a98652c7c8795142a1c','should standup move to 10:15?

','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"9f6182dcbe9041fe8577ca392fb39bcc","seq":1,"createdAt":"2026-12-29T05:07:50.262362Z","asker":"U00000001","language":"en","question":"Should standup move to 10:15?","context":"","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":null,"criticality":"normal","criticalitySource":"default","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Woman"},"personaHashes":{"melchior":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c","balthasar":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc","casper":"ebe653f977f70b12536ea2a25a1d0f689757046f9c39c6cf5170758e2bbcb62f","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":31,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":32,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":30,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"ebe653f977f70b12536ea2a25a1d0f689757046f9c39c6cf5170758e2bbcb62f"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":2643,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('fce661df27614d7080f2092db36379ec','slack','THOME','C00000002',2,'slack/THOME/trigger.00000015',1798520872,'U00000001','0953ca6945267d28007c820a3039cef0','shall we meet on fridays?

','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"fce661df27614d7080f2092db36379ec","seq":2,"createdAt":"2026-12-29T05:07:52.996372Z","asker":"U00000001","language":"en","question":"Shall we meet on Fridays?","context":"","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":null,"criticality":"normal","criticalitySource":"default","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Woman"},"personaHashes":{"melchior":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c","balthasar":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc","casper":"ebe653f977f70b12536ea2a25a1d0f689757046f9c39c6cf5170758e2bbcb62f","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"open","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":22,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":21,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":81,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('4b501a1a3fc44da3a38d2e47e984d687','slack','THOME','C00000002',3,'8c809c3d160a4d7a93dacc5ecd768707/1',1798520873,'U00000001','66bf28182c30c234c56b98b96d147831','should the team carry out this plan as written? its goal: billing reads and writes only postgresql.

## goal
billing reads and writes only postgresql.

## non-goals
- changing the invoice format

## constraints
- hard: no more than 10 minutes of downtime
- soft: finish before the quarter closes

## options
- dual write
  - pros: can be undone at any step
  - cons: two weeks of keeping both databases
- dump and restore
  - pros: one evening of work
  - cons: about three hours of downtime

## choice
dual write: it is the only option within the downtime limit

## tasks
- [ ] copy: copy the existing rows
  - fails if: the export locks the invoices table
  - done when: row counts match in both databases
- [ ] switch: point the service at postgresql
  - after: copy
  - fails if: a report still queries mysql
  - done when: mysql logs no billing query for 24 hours
  - artifacts: docs/cutover.md

## verification
- all: run `make reconcile`
  - expect: exit code 0 and no differing rows

## assessment
- reversible: yes
- confidence: medium
','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"4b501a1a3fc44da3a38d2e47e984d687","seq":3,"createdAt":"2026-12-29T05:07:53.214374Z","asker":"U00000001","language":"en","question":"Should the team carry out this plan as written? Its goal: Billing reads and writes only PostgreSQL.","context":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format\n\n## Constraints\n- hard: No more than 10 minutes of downtime\n- soft: Finish before the quarter closes\n\n## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit\n\n## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md\n\n## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium\n","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":{"key":"8c809c3d160a4d7a93dacc5ecd768707","revision":1,"taskIds":["copy","switch"]},"criticality":"normal","criticalitySource":"plan","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Woman"},"personaHashes":{"melchior":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c","balthasar":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc","casper":"ebe653f977f70b12536ea2a25a1d0f689757046f9c39c6cf5170758e2bbcb62f","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"open","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":0},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":26,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"caca2950f2c362c12f3693d7aff97a6e024d50befd13ff0b62f831a7cac0a06c"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":25,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"f3b1ede1ba2262fec7b4c7963ae610038fca52db9b3482f2a4a86698a37096cc"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":75,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
CREATE TABLE jobs (
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	generation INTEGER NOT NULL, 
	failures INTEGER NOT NULL, 
	PRIMARY KEY (kind, subject)
);
INSERT INTO "jobs" VALUES('deliberate','fce661df27614d7080f2092db36379ec','slack','THOME',1,0);
INSERT INTO "jobs" VALUES('deliberate','4b501a1a3fc44da3a38d2e47e984d687','slack','THOME',1,0);
INSERT INTO "jobs" VALUES('draft','b9d3cac94585e09e6989dfd0581815a5','slack','THOME',1,0);
CREATE TABLE manuscripts (
	"key" TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	author TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "manuscripts" VALUES('2bd80328c6444bdb915556847bfd1419','slack','THOME','C00000002',1798520873,'U00000001','posted','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"2bd80328c6444bdb915556847bfd1419","author":"U00000001","language":"en","updatedAt":"2026-12-29T05:07:53.208470Z","stage":"posted","source":"","mentioned":false,"fields":{"goal":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format","constraints":"## Constraints\n- hard: No more than 10 minutes of downtime\n- soft: Finish before the quarter closes","options":"## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit","tasks":"## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md","verification":"## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium"},"guesses":[],"error":null,"refused":[],"keptBy":{},"delivery":"slack/THOME/trigger.00000021","base":null}');
INSERT INTO "manuscripts" VALUES('b9d3cac94585e09e6989dfd0581815a5','slack','THOME','C00000002',1798520873,'U00000003','drafting','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"b9d3cac94585e09e6989dfd0581815a5","author":"U00000003","language":"en","updatedAt":"2026-12-29T05:07:53.307221Z","stage":"drafting","source":"Move billing to PostgreSQL","mentioned":true,"fields":{},"guesses":[],"error":null,"refused":[],"keptBy":{},"delivery":"slack/THOME/Ev00000026","base":null}');
CREATE TABLE persona_versions (
	"key" TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	name TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY ("key"), 
	CONSTRAINT persona_versions_number UNIQUE (platform, workspace, channel, name, number)
);
CREATE TABLE plans (
	"key" TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	seq INTEGER NOT NULL, 
	updated_at BIGINT NOT NULL, 
	author TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY ("key"), 
	CONSTRAINT plans_number UNIQUE (platform, workspace, seq)
);
INSERT INTO "plans" VALUES('8c809c3d160a4d7a93dacc5ecd768707','slack','THOME','C00000002',1,1798520873,'U00000001','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"8c809c3d160a4d7a93dacc5ecd768707","seq":1,"author":"U00000001","language":"en","createdAt":"2026-12-29T05:07:53.209583Z","goal":"Billing reads and writes only PostgreSQL.","revision":1,"reviewKey":"4b501a1a3fc44da3a38d2e47e984d687","unreviewed":null,"signOffs":[],"progress":{}}');
CREATE TABLE preferences (
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (platform, workspace, channel, name)
);
INSERT INTO "preferences" VALUES('slack','THOME','C00000002','method_mode','True');
CREATE TABLE revisions (
	plan_key TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (plan_key, number)
);
INSERT INTO "revisions" VALUES('8c809c3d160a4d7a93dacc5ecd768707',1,'{"planKey":"8c809c3d160a4d7a93dacc5ecd768707","number":1,"writer":"U00000001","createdAt":"2026-12-29T05:07:53.207115Z","plan":{"goal":{"statement":"Billing reads and writes only PostgreSQL.","nonGoals":["Changing the invoice format"]},"constraints":[{"text":"No more than 10 minutes of downtime","kind":"hard"},{"text":"Finish before the quarter closes","kind":"soft"}],"alternatives":{"options":[{"name":"Dual write","pros":"Can be undone at any step","cons":"Two weeks of keeping both databases"},{"name":"Dump and restore","pros":"One evening of work","cons":"About three hours of downtime"}],"chosen":"Dual write","reason":"It is the only option within the downtime limit"},"tasks":[{"id":"copy","title":"Copy the existing rows","status":"pending","dependsOn":[],"assumeReasons":["The export locks the invoices table"],"doneWhen":"Row counts match in both databases","artifacts":[]},{"id":"switch","title":"Point the service at PostgreSQL","status":"pending","dependsOn":["copy"],"assumeReasons":["A report still queries MySQL"],"doneWhen":"MySQL logs no billing query for 24 hours","artifacts":["docs/cutover.md"]}],"verification":[{"task":"*","check":"Run `make reconcile`","expected":"Exit code 0 and no differing rows"}],"reversible":true,"confidence":"medium"},"kept":[]}');
CREATE TABLE working_notes (
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (kind, "key")
);
INSERT INTO "working_notes" VALUES('card','9f6182dcbe9041fe8577ca392fb39bcc',1798520872,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:0/respond/trigger.00000006"},"language":"en","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000008"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000008"},"done":["reasons-casper","reasons-melchior","reasons-balthasar","result"]}');
INSERT INTO "working_notes" VALUES('card','fce661df27614d7080f2092db36379ec',1798520873,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:0/respond/trigger.00000015"},"language":"en","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000017"},"thread":null,"done":[]}');
INSERT INTO "working_notes" VALUES('card','8c809c3d160a4d7a93dacc5ecd768707',1798520873,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:0/respond/trigger.00000018"},"language":"en","announced":false,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000024"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000024"},"done":["file-1"]}');
INSERT INTO "working_notes" VALUES('card','b9d3cac94585e09e6989dfd0581815a5',1798520873,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000025"},"reply":{"person":"U00000003","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":""},"language":"en","announced":false,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000025"},"id":"1800000000.000030"},"thread":null,"done":[]}');
CREATE INDEX decisions_by_channel ON decisions (platform, workspace, channel, seq);
CREATE INDEX decisions_by_asker ON decisions (platform, workspace, asker, seq);
CREATE INDEX decisions_by_question ON decisions (question_hash, seq);
CREATE INDEX plans_by_channel ON plans (platform, workspace, channel, seq);
CREATE INDEX manuscripts_by_author ON manuscripts (platform, workspace, channel, author);
COMMIT;
