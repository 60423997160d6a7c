export const reuse = {
  reuse: {
    drop: "Drop to run “{{name}}” on it",
    dropHint: "To run a workflow on another file or folder, drop that onto it.",
    instead: "{{title}}: {{path}}, in place of {{own}}",
    bundle: {
      files: "Files that go along",
      note: "Whoever gets the bundle can read them.",
      file: "{{title}}: {{path}}",
      noFiles: "This workflow has no file to take along.",
    },
    autostart: {
      title: "Starting with the computer",
      note: "Triggers work only while Tenon runs. It then waits in the tray, without a window.",
      label: "Start Tenon with the computer while a trigger is on",
    },
  },
};
