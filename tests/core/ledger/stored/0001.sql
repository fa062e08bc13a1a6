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
INSERT INTO "counters" VALUES('decision/slack/THOME',0,6);
INSERT INTO "counters" VALUES('requests/slack/THOME/U00000001',1798232400,3);
INSERT INTO "counters" VALUES('requests/slack/THOME',1798232400,6);
INSERT INTO "counters" VALUES('requests/slack/THOME/U00000003',1798232400,3);
INSERT INTO "counters" VALUES('plan/slack/THOME',0,1);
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
INSERT INTO "decisions" VALUES('73e08b8c3d5345eb8dafdbc82e449a9c','slack','THOME','C00000002',1,'slack/THOME/trigger.00000029',1798235684,'U00000001','91c476faba328a98652c7c8795142a1c','should standup move to 10:15?
standup

school runs ','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"73e08b8c3d5345eb8dafdbc82e449a9c","seq":1,"createdAt":"2026-12-25T21:54:44.016606Z","asker":"U00000001","language":"en","question":"Should standup move to 10:15?","context":"","label":"Standup","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":null,"criticality":"normal","criticalitySource":"default","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":149,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":150,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":194,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"channel","sha256":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":4242,"notes":[],"origin":null,"sequels":[{"relation":"appeal","key":"5ac98c357bde4de5a513b2b7e4aeb061","seq":2,"verdict":null}],"teamNotes":[{"wentAhead":false,"why":"School runs","outcome":"","by":"U00000003","at":"2026-12-25T21:54:48.524956Z"}]}');
INSERT INTO "decisions" VALUES('5ac98c357bde4de5a513b2b7e4aeb061','slack','THOME','C00000002',2,'slack/THOME/trigger.00000044',1798235688,'U00000003','91c476faba328a98652c7c8795142a1c','should standup move to 10:15?
standup
what has changed: term has ended.','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"5ac98c357bde4de5a513b2b7e4aeb061","seq":2,"createdAt":"2026-12-25T21:54:48.667903Z","asker":"U00000003","language":"en","question":"Should standup move to 10:15?","context":"What has changed: Term has ended.","label":"Standup","change":"Term has ended.","messagesRead":null,"terminal":false,"insisted":true,"plan":null,"criticality":"normal","criticalitySource":"default","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":false,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":107,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":115,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":97,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"channel","sha256":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":215,"notes":[],"origin":{"relation":"appeal","key":"73e08b8c3d5345eb8dafdbc82e449a9c","seq":1,"verdict":"APPROVE"},"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('8a9392327e464914be7f64b74a4a5dfe','slack','THOME','C00000002',3,'slack/THOME/trigger.00000050',1798235689,'U00000003','4a7fecaf460ed4e027e7689b0e0ec5e6','删除生产库里的旧表?

','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"8a9392327e464914be7f64b74a4a5dfe","seq":3,"createdAt":"2026-12-25T21:54:49.036388Z","asker":"U00000003","language":"zh","question":"删除生产库里的旧表？","context":"","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":null,"criticality":"critical","criticalitySource":"keyword","matchedKeywords":["删除","生产库","旧表"],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":65,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"reject","confidence":0.0,"reason":"","key_factors":[],"risks":[],"caveats":"","worries":[],"latencyMs":64,"model":"loopback-model","tokens":0,"error":{"code":"model.bad_key","args":{"setting":"MAGI_API_KEY"}},"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":61,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"channel","sha256":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"VETO","elapsedMs":150,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('94141979752e478c9dc3626ce8a890a4','slack','THOME','C00000002',4,'b305f3a2a7524d53b0a0b009dce3867d/1',1798235690,'U00000001','66bf28182c30c234c56b98b96d147831','should the team carry out this plan as written? its goal: billing reads and writes only postgresql.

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
','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"94141979752e478c9dc3626ce8a890a4","seq":4,"createdAt":"2026-12-25T21:54:50.357530Z","asker":"U00000001","language":"en","question":"Should the team carry out this plan as written? Its goal: Billing reads and writes only PostgreSQL.","context":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format\n\n## Constraints\n- hard: No more than 10 minutes of downtime\n- soft: Finish before the quarter closes\n\n## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit\n\n## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md\n\n## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium\n","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":{"key":"b305f3a2a7524d53b0a0b009dce3867d","revision":1,"taskIds":["copy","switch"]},"criticality":"normal","criticalitySource":"plan","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":0},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":59,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":42,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":41,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"channel","sha256":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":144,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('dfab0c2722a54e01b5a9a38166eb943e','slack','THOME','C00000002',5,'b305f3a2a7524d53b0a0b009dce3867d/2',1798235691,'U00000003','66bf28182c30c234c56b98b96d147831','should the team carry out this plan as written? its goal: billing reads and writes only postgresql.

## goal
billing reads and writes only postgresql.

## non-goals
- changing the invoice format

## constraints
- hard: no downtime at all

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
','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"dfab0c2722a54e01b5a9a38166eb943e","seq":5,"createdAt":"2026-12-25T21:54:51.015539Z","asker":"U00000003","language":"en","question":"Should the team carry out this plan as written? Its goal: Billing reads and writes only PostgreSQL.","context":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format\n\n## Constraints\n- hard: No downtime at all\n\n## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit\n\n## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md\n\n## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium\n","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":{"key":"b305f3a2a7524d53b0a0b009dce3867d","revision":2,"taskIds":["copy","switch"]},"criticality":"normal","criticalitySource":"plan","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"decided","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":0},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":36,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":47,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"CASPER-3","stance":"approve","confidence":0.8,"reason":"The reason of CASPER to approve.","key_factors":["A factor for CASPER"],"risks":["A risk for CASPER"],"caveats":"What would change the mind of CASPER.","worries":[],"latencyMs":53,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"channel","sha256":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":131,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
INSERT INTO "decisions" VALUES('5d76c4f42db844f592d6e8f2e9eedd07','slack','THOME','C00000002',6,'slack/THOME/trigger.00000088',1798235691,'U00000001','0953ca6945267d28007c820a3039cef0','shall we meet on fridays?

','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"5d76c4f42db844f592d6e8f2e9eedd07","seq":6,"createdAt":"2026-12-25T21:54:51.427092Z","asker":"U00000001","language":"en","question":"Shall we meet on Fridays?","context":"","label":"","change":"","messagesRead":null,"terminal":false,"insisted":false,"plan":null,"criticality":"normal","criticalitySource":"default","matchedKeywords":[],"heldSecret":false,"weights":null,"roles":{"MELCHIOR-1":"Scientist","BALTHASAR-2":"Mother","CASPER-3":"Poet"},"personaHashes":{"melchior":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8","balthasar":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7","casper":"86b4b1cf71bf0800a11f8ba1cc5821d4cd7b991d090077db89cf18d8e7ed4f2e","contract":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"},"state":"open","ruling":{"kind":"votable","binding":true,"suggestions":[],"critical":false,"reason":null,"error":null,"tokens":150},"opinions":[{"unit":"MELCHIOR-1","stance":"approve","confidence":0.8,"reason":"The reason of MELCHIOR to approve.","key_factors":["A factor for MELCHIOR"],"risks":["A risk for MELCHIOR"],"caveats":"What would change the mind of MELCHIOR.","worries":[],"latencyMs":46,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"457f7df5928355ee604ffc40938dbcb0ac909dc152ac5940dc7c707980fd47a8"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}},{"unit":"BALTHASAR-2","stance":"approve","confidence":0.8,"reason":"The reason of BALTHASAR to approve.","key_factors":["A factor for BALTHASAR"],"risks":["A risk for BALTHASAR"],"caveats":"What would change the mind of BALTHASAR.","worries":[],"latencyMs":45,"model":"loopback-model","tokens":150,"error":null,"tool_calls":[],"persona":{"source":"built-in","sha256":"3a13a25ad4df864d2fc65ab4b45bb50bf0c4fd3c0847336bf06bff615fdb4fc7"},"contract":{"source":"built-in","sha256":"b61ccacf26d9dd901e83dcd38a574e5a7460ddc83a7819c5164e6e1b83b8db6f"}}],"verdict":"APPROVE","elapsedMs":149,"notes":[],"origin":null,"sequels":[],"teamNotes":[]}');
CREATE TABLE jobs (
	kind TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	generation INTEGER NOT NULL, 
	failures INTEGER NOT NULL, 
	PRIMARY KEY (kind, subject)
);
INSERT INTO "jobs" VALUES('deliberate','5d76c4f42db844f592d6e8f2e9eedd07','slack','THOME',1,0);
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
INSERT INTO "manuscripts" VALUES('d7ba4d7b43634323b5c39d258f71ed36','slack','THOME','C00000002',1798235690,'U00000001','posted','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"d7ba4d7b43634323b5c39d258f71ed36","author":"U00000001","language":"en","updatedAt":"2026-12-25T21:54:50.346207Z","stage":"posted","source":"","mentioned":false,"fields":{"goal":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format","constraints":"## Constraints\n- hard: No more than 10 minutes of downtime\n- soft: Finish before the quarter closes","options":"## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit","tasks":"## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md","verification":"## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium"},"guesses":[],"error":null,"refused":[],"keptBy":{},"delivery":"slack/THOME/trigger.00000059","base":null}');
INSERT INTO "manuscripts" VALUES('2b9e1beff6084bd88045146223a79a6c','slack','THOME','C00000002',1798235690,'U00000003','posted','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"2b9e1beff6084bd88045146223a79a6c","author":"U00000003","language":"en","updatedAt":"2026-12-25T21:54:50.986014Z","stage":"posted","source":"","mentioned":false,"fields":{"goal":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format","constraints":"hard: No downtime at all","options":"## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit","tasks":"## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Row counts match in both databases\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md","verification":"## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium"},"guesses":[],"error":null,"refused":[],"keptBy":{},"delivery":"slack/THOME/trigger.00000074","base":{"seq":1,"revision":1}}');
INSERT INTO "manuscripts" VALUES('80a4cf0619664568a16ea70c22804353','slack','THOME','C00000002',1798235691,'U00000003','writing','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"80a4cf0619664568a16ea70c22804353","author":"U00000003","language":"en","updatedAt":"2026-12-25T21:54:51.409895Z","stage":"writing","source":"","mentioned":false,"fields":{"goal":"## Goal\nBilling reads and writes only PostgreSQL.\n\n## Non-goals\n- Changing the invoice format","constraints":"## Constraints\n- hard: No more than 10 minutes of downtime\n- soft: Finish before the quarter closes","options":"## Options\n- Dual write\n  - pros: Can be undone at any step\n  - cons: Two weeks of keeping both databases\n- Dump and restore\n  - pros: One evening of work\n  - cons: About three hours of downtime\n\n## Choice\nDual write: It is the only option within the downtime limit","tasks":"## Tasks\n- [ ] copy: Copy the existing rows\n  - fails if: The export locks the invoices table\n  - done when: Works well\n- [ ] switch: Point the service at PostgreSQL\n  - after: copy\n  - fails if: A report still queries MySQL\n  - done when: MySQL logs no billing query for 24 hours\n  - artifacts: docs/cutover.md","verification":"## Verification\n- all: Run `make reconcile`\n  - expect: Exit code 0 and no differing rows\n\n## Assessment\n- reversible: yes\n- confidence: medium"},"guesses":[],"error":null,"refused":["Works well"],"keptBy":{},"delivery":"slack/THOME/trigger.00000086","base":null}');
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
INSERT INTO "persona_versions" VALUES('534b7cf18d6c47dc93fed6d6f734900f','slack','THOME','C00000002','casper',1,'{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"534b7cf18d6c47dc93fed6d6f734900f","name":"casper","number":1,"text":"# CASPER-3: Auditor\n\nTrust receipts.","author":"U00000004","createdAt":"2026-12-25T21:54:43.806341Z"}');
INSERT INTO "persona_versions" VALUES('3ba7e146d14c4d1e9ff4b1b4f49157b1','slack','THOME','C00000002','casper',2,'{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"3ba7e146d14c4d1e9ff4b1b4f49157b1","name":"casper","number":2,"text":"# CASPER-3: Poet\n\nJudge by beauty.","author":"U00000004","createdAt":"2026-12-25T21:54:43.963187Z"}');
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
INSERT INTO "plans" VALUES('b305f3a2a7524d53b0a0b009dce3867d','slack','THOME','C00000002',1,1798235691,'U00000001','{"platform":"slack","workspace":"THOME","channel":"C00000002","key":"b305f3a2a7524d53b0a0b009dce3867d","seq":1,"author":"U00000001","language":"en","createdAt":"2026-12-25T21:54:50.347176Z","goal":"Billing reads and writes only PostgreSQL.","revision":2,"reviewKey":"dfab0c2722a54e01b5a9a38166eb943e","unreviewed":null,"signOffs":[{"revision":1,"person":"U00000003","approves":true,"reason":"","at":"2026-12-25T21:54:50.750815Z"}],"progress":{}}');
CREATE TABLE preferences (
	platform TEXT NOT NULL, 
	workspace TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (platform, workspace, channel, name)
);
INSERT INTO "preferences" VALUES('slack','THOME','C00000002','terminal','False');
CREATE TABLE revisions (
	plan_key TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (plan_key, number)
);
INSERT INTO "revisions" VALUES('b305f3a2a7524d53b0a0b009dce3867d',1,'{"planKey":"b305f3a2a7524d53b0a0b009dce3867d","number":1,"writer":"U00000001","createdAt":"2026-12-25T21:54:50.345247Z","plan":{"goal":{"statement":"Billing reads and writes only PostgreSQL.","nonGoals":["Changing the invoice format"]},"constraints":[{"text":"No more than 10 minutes of downtime","kind":"hard"},{"text":"Finish before the quarter closes","kind":"soft"}],"alternatives":{"options":[{"name":"Dual write","pros":"Can be undone at any step","cons":"Two weeks of keeping both databases"},{"name":"Dump and restore","pros":"One evening of work","cons":"About three hours of downtime"}],"chosen":"Dual write","reason":"It is the only option within the downtime limit"},"tasks":[{"id":"copy","title":"Copy the existing rows","status":"pending","dependsOn":[],"assumeReasons":["The export locks the invoices table"],"doneWhen":"Row counts match in both databases","artifacts":[]},{"id":"switch","title":"Point the service at PostgreSQL","status":"pending","dependsOn":["copy"],"assumeReasons":["A report still queries MySQL"],"doneWhen":"MySQL logs no billing query for 24 hours","artifacts":["docs/cutover.md"]}],"verification":[{"task":"*","check":"Run `make reconcile`","expected":"Exit code 0 and no differing rows"}],"reversible":true,"confidence":"medium"},"kept":[]}');
INSERT INTO "revisions" VALUES('b305f3a2a7524d53b0a0b009dce3867d',2,'{"planKey":"b305f3a2a7524d53b0a0b009dce3867d","number":2,"writer":"U00000003","createdAt":"2026-12-25T21:54:50.985064Z","plan":{"goal":{"statement":"Billing reads and writes only PostgreSQL.","nonGoals":["Changing the invoice format"]},"constraints":[{"text":"No downtime at all","kind":"hard"}],"alternatives":{"options":[{"name":"Dual write","pros":"Can be undone at any step","cons":"Two weeks of keeping both databases"},{"name":"Dump and restore","pros":"One evening of work","cons":"About three hours of downtime"}],"chosen":"Dual write","reason":"It is the only option within the downtime limit"},"tasks":[{"id":"copy","title":"Copy the existing rows","status":"pending","dependsOn":[],"assumeReasons":["The export locks the invoices table"],"doneWhen":"Row counts match in both databases","artifacts":[]},{"id":"switch","title":"Point the service at PostgreSQL","status":"pending","dependsOn":["copy"],"assumeReasons":["A report still queries MySQL"],"doneWhen":"MySQL logs no billing query for 24 hours","artifacts":["docs/cutover.md"]}],"verification":[{"task":"*","check":"Run `make reconcile`","expected":"Exit code 0 and no differing rows"}],"reversible":true,"confidence":"medium"},"kept":[]}');
CREATE TABLE working_notes (
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (kind, "key")
);
INSERT INTO "working_notes" VALUES('card','73e08b8c3d5345eb8dafdbc82e449a9c',1798235688,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:46131/respond/trigger.00000029"},"language":"en","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000031"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000031"},"done":["result","reasons-melchior","reasons-casper","reasons-balthasar"]}');
INSERT INTO "working_notes" VALUES('card','5ac98c357bde4de5a513b2b7e4aeb061',1798235689,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000003","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:46131/respond/trigger.00000041"},"language":"en","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000046"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000046"},"done":["result","reasons-melchior","reasons-casper","reasons-balthasar"]}');
INSERT INTO "working_notes" VALUES('card','8a9392327e464914be7f64b74a4a5dfe',1798235689,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000003","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:46131/respond/trigger.00000050"},"language":"zh","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000052"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000052"},"done":["result","reasons-melchior","reasons-casper","reasons-balthasar"]}');
INSERT INTO "working_notes" VALUES('card','b305f3a2a7524d53b0a0b009dce3867d',1798235691,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:46131/respond/trigger.00000056"},"language":"en","announced":false,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000061"},"thread":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":"1800000000.000061"},"done":["review-94141979752e478c9dc3626ce8a890a4-balthasar","file-1","review-dfab0c2722a54e01b5a9a38166eb943e-balthasar","review-dfab0c2722a54e01b5a9a38166eb943e-melchior","review-94141979752e478c9dc3626ce8a890a4-casper","review-94141979752e478c9dc3626ce8a890a4-melchior","changes-2","file-2","result-2-dfab0c2722a54e01b5a9a38166eb943e","review-dfab0c2722a54e01b5a9a38166eb943e-casper","result-1-94141979752e478c9dc3626ce8a890a4"]}');
INSERT INTO "working_notes" VALUES('card','5d76c4f42db844f592d6e8f2e9eedd07',1798235691,'{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"reply":{"person":"U00000001","place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"handle":"http://127.0.0.1:46131/respond/trigger.00000088"},"language":"en","announced":true,"posted":{"place":{"scope":{"platform":"slack","workspace":"THOME","channel":"C00000002"},"thread":null},"id":"1800000000.000090"},"thread":null,"done":[]}');
CREATE INDEX decisions_by_channel ON decisions (platform, workspace, channel, seq);
CREATE INDEX decisions_by_asker ON decisions (platform, workspace, asker, seq);
CREATE INDEX decisions_by_question ON decisions (question_hash, seq);
CREATE INDEX plans_by_channel ON plans (platform, workspace, channel, seq);
CREATE INDEX manuscripts_by_author ON manuscripts (platform, workspace, channel, author);
COMMIT;
