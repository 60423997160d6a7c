import type { shell as english } from "../en/shell";
import type { Translation } from "./translation";

export const shell: Translation<typeof english> = {
  commands: {
    open: "搜索",
    title: "搜索与命令",
    placeholder: "搜索工作流、对话或命令…",
    results: "搜索结果",
    none: "没有找到“{{words}}”。",
    group: {
      actions: "操作",
      screens: "前往",
      workflows: "工作流",
      conversations: "对话",
      chats: "团队聊天",
      templates: "模板",
      preferences: "偏好",
    },
    newChat: "新建团队聊天",
    move: "移动",
    choose: "打开",
  },
  shortcuts: {
    title: "键盘快捷键",
    anywhere: "任何位置",
    writing: "写消息时",
    send: "发送",
    newLine: "换行",
  },
  theme: {
    title: "外观",
    system: "跟随系统",
    light: "浅色",
    dark: "深色",
  },
  crash: {
    title: "这个页面出了问题",
    text: "你的工作流和对话都已保存。如果再次出现，请附上详细信息向我们反馈。",
    reload: "重新载入窗口",
    details: "详细信息",
  },
};
