import type { cards as english } from "../en/cards";
import type { Translation } from "./translation";

export const cards: Translation<typeof english> = {
  start: {
    examples: "用示例文件试一试",
    note: "点选后，会在单独的文件夹里生成几张图片和表格。",
    making: "正在生成示例文件…",
    made: "示例文件已备好，发送消息即可开始。",
    show: "查看文件",
    gallery: "模板",
    galleryTitle: "也可以从模板开始",
    galleryNote: "拿来就能运行。只有发票台账需要模型。",
  },
  draft: {
    title: "{{stage}}，正在生成",
  },
  card: {
    hint: "点击标签即可修改",
    more: "更多设置",
    apply: "应用",
    useDefault: "恢复默认值",
    leaveOut: "不设置",
    askEachRun: "每次运行时再问我",
    swap: "更换",
    swapNamed: "更换：{{title}}",
    remove: "删除：{{title}}",
    alternatives: "可以换成的节点",
    noAlternatives: "这里没有别的节点可换。可以直接说想改成什么。",
  },
  correction: {
    undo: "撤销上一个改动",
    redo: "重做这个改动",
    leave: "保持原样",
    unfinished: "你的改动还没有生效。",
  },
  cleared: {
    adjustment: "你的调整：“{{words}}”",
    edits_other: "你在卡片上做的 {{count}} 处修改",
  },
  discard: {
    title: "删除“{{title}}”？",
    draft: "这段对话和还没完成的方案会被永久删除。",
    built: "这段对话会被永久删除，它生成的工作流仍保留在“工作流”里。",
    confirm: "删除",
    named: "删除：{{title}}",
  },
};
