import "./settings.css";
import { Alerts } from "./Alerts.tsx";
import { Appearance } from "./Appearance.tsx";
import { Checks } from "./Checks.tsx";
import { Devices } from "./Devices.tsx";
import { EditorSetting } from "./EditorSetting.tsx";
import { Forges } from "./Forges.tsx";
import { InstalledApp } from "./InstalledApp.tsx";
import { Intake } from "./Intake.tsx";
import { McpLines } from "./McpLines.tsx";
import { Presets } from "./Presets.tsx";
import { Providers } from "./Providers.tsx";
import { Roles } from "./Roles.tsx";
import { Sections } from "./Sections.tsx";
import { Skills } from "./Skills.tsx";
import { TerminalSettings } from "./TerminalSettings.tsx";
import { Trust } from "./Trust.tsx";
import { WorktreeSettings } from "./WorktreeSettings.tsx";

export const Settings = () => (
  <div class="screen settings">
    <div class="stack">
      <h1>Settings</h1>
      <Sections />
      <Trust />
      <Providers />
      <Roles />
      <Checks />
      <WorktreeSettings />
      <EditorSetting />
      <Forges />
      <Intake />
      <Presets />
      <Skills />
      <McpLines />
      <Alerts />
      <Appearance />
      <TerminalSettings />
      <InstalledApp />
      <Devices />
    </div>
  </div>
);
