CREATE TABLE `webhooks` (
	`project` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`since` integer NOT NULL,
	FOREIGN KEY (`project`) REFERENCES `projects`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `webhooks_tokenHash_unique` ON `webhooks` (`token_hash`);