import type { reuse as english } from "../en/reuse";
import type { Translation } from "./translation";

export const reuse: Translation<typeof english> = {
  reuse: {
    drop: "松开，就用“{{name}}”处理它",
    dropHint: "想处理别的文件或文件夹，把它拖到工作流上即可。",
    instead: "{{title}}：{{path}}（代替 {{own}}）",
    bundle: {
      files: "一起带上的文件",
      note: "拿到工作流包的人都能看到这些文件。",
      file: "{{title}}：{{path}}",
      noFiles: "这个工作流没有需要带上的文件。",
    },
    autostart: {
      title: "随电脑启动",
      note: "Tenon 运行时触发器才会生效。随电脑启动后，它只待在托盘里，不打开窗口。",
      label: "有触发器开启时，让 Tenon 随电脑启动",
    },
  },
};
