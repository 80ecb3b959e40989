CREATE TABLE `request_attempts` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`approval` text NOT NULL,
	`account` text,
	`outcome` text NOT NULL,
	`settles_at` integer NOT NULL,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `request_attempts_request` ON `request_attempts` (`request`);--> statement-breakpoint
CREATE TABLE `request_messages` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`driver` text NOT NULL,
	`state` text NOT NULL,
	`code` text NOT NULL,
	`from` text,
	`to` text,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`message_id` text NOT NULL,
	`references` text NOT NULL,
	`answered_by` text,
	`attempt` integer NOT NULL,
	`is_handed_over` integer NOT NULL,
	`failure` text,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `request_messages_request` ON `request_messages` (`request`);--> statement-breakpoint
CREATE INDEX `request_messages_state` ON `request_messages` (`state`);--> statement-breakpoint
CREATE INDEX `request_messages_message_id` ON `request_messages` (`message_id`);--> statement-breakpoint
CREATE TABLE `request_questions` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`text` text NOT NULL,
	`proposal` text,
	`state` text NOT NULL,
	`writer` text NOT NULL,
	`message` text,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`message`) REFERENCES `request_messages`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `request_questions_request` ON `request_questions` (`request`);--> statement-breakpoint
CREATE TABLE `request_drafts` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`version` integer NOT NULL,
	`writer` text NOT NULL,
	`author` text NOT NULL,
	`title` text NOT NULL,
	`fields` text NOT NULL,
	`citations` text NOT NULL,
	`proposal` text,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `request_drafts_version` ON `request_drafts` (`request`,`version`);--> statement-breakpoint
CREATE TABLE `request_events` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`author` text NOT NULL,
	`via` text,
	`action` text NOT NULL,
	`text` text NOT NULL,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `request_events_request` ON `request_events` (`request`);--> statement-breakpoint
CREATE TABLE `request_parts` (
	`id` text PRIMARY KEY NOT NULL,
	`request` text NOT NULL,
	`kind` text NOT NULL,
	`name` text,
	`original` text,
	`text` text NOT NULL,
	`quoted` text NOT NULL,
	`attachments` text NOT NULL,
	`at` integer NOT NULL,
	FOREIGN KEY (`request`) REFERENCES `requests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `request_parts_request` ON `request_parts` (`request`);--> statement-breakpoint
CREATE TABLE `requests` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text,
	`fingerprint` text NOT NULL,
	`title` text NOT NULL,
	`origin` text NOT NULL,
	`state` text NOT NULL,
	`reason` text,
	`since` integer NOT NULL,
	`provider` text,
	`run` text,
	`errors` text DEFAULT '[]' NOT NULL,
	`draft` integer DEFAULT 0 NOT NULL,
	`destination` text,
	`approval` text,
	`failure` text,
	`created` text,
	`dismissed_at` integer,
	`created_at` integer NOT NULL,
	`deleted_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `requests_fingerprint` ON `requests` (`fingerprint`);--> statement-breakpoint
CREATE INDEX `requests_state` ON `requests` (`state`);--> statement-breakpoint
ALTER TABLE `runs` ADD `request` text;--> statement-breakpoint
CREATE TRIGGER `request_events_no_update` BEFORE UPDATE ON `request_events` BEGIN
	SELECT RAISE(ABORT, 'The audit log of a request is append-only.');
END;
--> statement-breakpoint
CREATE TRIGGER `request_events_no_delete` BEFORE DELETE ON `request_events` BEGIN
	SELECT RAISE(ABORT, 'The audit log of a request is append-only.');
END;
