CREATE TABLE `origins` (
	`origin` text PRIMARY KEY NOT NULL,
	`added_at` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `devices` ADD `origin` text;--> statement-breakpoint
ALTER TABLE `devices` ADD `last_used_at` integer;