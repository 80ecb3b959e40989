CREATE TABLE `merge_authorizations` (
	`project` text NOT NULL,
	`subject` text NOT NULL,
	`hash` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`project`, `subject`)
);
