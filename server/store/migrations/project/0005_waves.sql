CREATE TABLE `wave_rows` (
	`id` text PRIMARY KEY NOT NULL,
	`wave` text NOT NULL,
	`key` text NOT NULL,
	`ticket` text NOT NULL,
	`owns_ticket` integer NOT NULL,
	`state` text NOT NULL,
	`reason` text,
	`cause` text,
	`since` integer NOT NULL,
	`goal` text,
	`contract` text,
	`note` text,
	`runs` text DEFAULT '[]' NOT NULL,
	`task` text,
	`run` text,
	`worktree` text,
	`branch` text,
	`verify` text NOT NULL,
	`passed` text,
	`committed` text,
	`conflicts` integer DEFAULT 0 NOT NULL,
	`landed` text,
	`diff_opened_at` integer,
	`diff_seen` text,
	`dismissed_at` integer,
	`started_at` integer,
	FOREIGN KEY (`wave`) REFERENCES `waves`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `wave_rows_wave` ON `wave_rows` (`wave`);--> statement-breakpoint
CREATE INDEX `wave_rows_branch` ON `wave_rows` (`branch`);--> statement-breakpoint
CREATE INDEX `wave_rows_ticket` ON `wave_rows` (`ticket`);--> statement-breakpoint
CREATE TABLE `waves` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text,
	`name` text NOT NULL,
	`state` text NOT NULL,
	`reason` text,
	`since` integer NOT NULL,
	`is_paused` integer DEFAULT false NOT NULL,
	`plan` text NOT NULL,
	`version` integer NOT NULL,
	`confirmed_version` integer,
	`base` text,
	`learnings` text,
	`source` text,
	`opinion` text,
	`from` text,
	`next` text,
	`carry_over` text,
	`dismissed_at` integer,
	`touched_at` integer,
	`created_at` integer NOT NULL,
	`deleted_at` integer
);
--> statement-breakpoint
CREATE INDEX `waves_state` ON `waves` (`state`);--> statement-breakpoint
ALTER TABLE `attempts` ADD `answers` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `wave` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `goal` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `learnings` text;--> statement-breakpoint
ALTER TABLE `pulls` ADD `head_at` integer;--> statement-breakpoint
ALTER TABLE `pulls` ADD `hold` text;--> statement-breakpoint
ALTER TABLE `pulls` ADD `is_problem_lasting` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `pulls` ADD `updated_at` integer;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `removal` text;