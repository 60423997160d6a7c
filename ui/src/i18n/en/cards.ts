export const cards = {
  start: {
    examples: "Try one on sample files",
    note: "Picking one makes a few pictures and tables in a folder of their own.",
    making: "Making the sample files…",
    made: "The files are ready. Send to begin.",
    show: "Show them",
    gallery: "Templates",
    galleryTitle: "Or start from a template",
    galleryNote: "Ready to run. Only the invoice register needs a model.",
  },
  draft: {
    title: "{{stage}}, being written",
  },
  card: {
    hint: "Click a value to change it",
    more: "More settings",
    apply: "Apply",
    useDefault: "Use the default",
    leaveOut: "Leave it out",
    askEachRun: "Ask me each time",
    swap: "Swap",
    swapNamed: "Swap: {{title}}",
    remove: "Remove: {{title}}",
    alternatives: "Nodes that fit here",
    noAlternatives: "No other node fits here. Say in words what you want instead.",
  },
  correction: {
    undo: "Undo the last change",
    redo: "Redo the change",
    leave: "Leave it as it was",
    unfinished: "Your change isn't made yet.",
    builtFailing:
      "It is in Workflows, but its trial failed. Change it or its files before you run it.",
  },
  cleared: {
    adjustment: "Your change: “{{words}}”",
    edits_one: "1 change that you made on the card",
    edits_other: "{{count}} changes that you made on the card",
  },
  discard: {
    title: "Delete “{{title}}”?",
    draft: "The conversation and its unfinished plan are deleted for good.",
    built: "The conversation is deleted for good. Its workflow stays in Workflows.",
    confirm: "Delete",
    named: "Delete: {{title}}",
  },
} as const;
