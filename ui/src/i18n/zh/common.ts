import type { common as english } from "../en/common";
import type { Translation } from "./translation";

export const common: Translation<typeof english> = {
  cancel: "取消",
  close: "关闭",
  tryAgain: "重试",
  yes: "是",
  no: "否",
  chooseFile: "选择文件",
  chooseFolder: "选择文件夹",
  listSeparator: "、",
  quoted: "“{{words}}”",
  named: "{{name}}：{{value}}",
  more: "还有 {{number}} 项",
  version: "版本 {{version}}",
  nav: {
    build: "搭建",
    workflows: "工作流",
    runs: "运行记录",
    settings: "设置",
    recent: "最近",
    new: "新建",
    newConversation: "新建对话",
    noModel: "模型尚未就绪",
  },
  loading: "正在加载…",
  remove: "删除",
  removeNamed: "删除 {{name}}",
  copy: "复制",
  copyNamed: "复制：{{name}}",
  copied: "已复制",
};
