CREATE TABLE `check_runs` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`work` text NOT NULL,
	`title` text NOT NULL,
	`base` text NOT NULL,
	`head` text NOT NULL,
	`tree` text NOT NULL,
	`merged` text NOT NULL,
	`source` text NOT NULL,
	`steps` text NOT NULL,
	`teardown` text,
	`notes` text NOT NULL,
	`outcome` text,
	`reason` text,
	`started_at` integer NOT NULL,
	`ended_at` integer
);
--> statement-breakpoint
CREATE INDEX `check_runs_work` ON `check_runs` (`work`);--> statement-breakpoint
CREATE INDEX `check_runs_ended` ON `check_runs` (`ended_at`);--> statement-breakpoint
CREATE TABLE `review_comments` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`work` text NOT NULL,
	`path` text NOT NULL,
	`side` text NOT NULL,
	`blob` text NOT NULL,
	`line` integer NOT NULL,
	`end_line` integer NOT NULL,
	`quote` text NOT NULL,
	`text` text NOT NULL,
	`created_at` integer NOT NULL,
	`sent_at` integer,
	`deleted_at` integer
);
--> statement-breakpoint
CREATE INDEX `review_comments_work` ON `review_comments` (`work`);--> statement-breakpoint
CREATE TABLE `pulls` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`branch` text NOT NULL,
	`ticket` text,
	`kind` text NOT NULL,
	`repository` text NOT NULL,
	`number` integer,
	`source_path` text,
	`source_branch` text NOT NULL,
	`base_branch` text NOT NULL,
	`title` text NOT NULL,
	`state` text NOT NULL,
	`is_draft` integer NOT NULL,
	`head` text NOT NULL,
	`has_conflicts` integer DEFAULT false NOT NULL,
	`jobs` text,
	`reviews` text,
	`landed` text,
	`problem` text,
	`fetched` text,
	`override` text,
	`sent_at` integer,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `pulls_branch` ON `pulls` (`branch`);--> statement-breakpoint
CREATE TABLE `landings` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`work` text NOT NULL,
	`ticket` text,
	`head` text NOT NULL,
	`base_branch` text NOT NULL,
	`base` text,
	`commit` text NOT NULL,
	`how` text NOT NULL,
	`override` text,
	`state` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `landings_work` ON `landings` (`work`);--> statement-breakpoint
CREATE TABLE `rescues` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`worktree` text NOT NULL,
	`branch` text,
	`summary` text NOT NULL,
	`at` integer NOT NULL,
	`restored_at` integer,
	`deleted_at` integer
);
--> statement-breakpoint
CREATE TABLE `verdicts` (
	`id` text PRIMARY KEY NOT NULL,
	`driver` text NOT NULL,
	`work` text NOT NULL,
	`kind` text NOT NULL,
	`by` text NOT NULL,
	`passed` integer NOT NULL,
	`base` text NOT NULL,
	`head` text NOT NULL,
	`tree` text NOT NULL,
	`summary` text NOT NULL,
	`evidence` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verdicts_work` ON `verdicts` (`work`);--> statement-breakpoint
ALTER TABLE `agents` ADD `purpose` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `is_review` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `subject` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `folder` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `base` text;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `base_branch` text;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `is_borrowed` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `copied` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `notes` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `awaits_setup_of` text;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `setup` text;--> statement-breakpoint
ALTER TABLE `worktrees` ADD `port` integer;--> statement-breakpoint
ALTER TABLE `tickets` ADD `issue` text;