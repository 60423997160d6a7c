import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";

import { call, type WorkflowSource } from "@/api";

import type { useInputs } from "./Inputs";
import type { Run } from "./useRun";

/** Puts each drop into the form, and runs or previews it if nothing is left to ask. */
export function useDroppedFiles(
  dropped: string[] | undefined,
  source: WorkflowSource,
  form: ReturnType<typeof useInputs>,
  run: Run,
) {
  const placing = useMutation({
    mutationFn: (paths: string[]) =>
      call("inputs_for_files", { source, folder: form.folder, paths }),
    onSuccess: ({ inputs, next }) => {
      // What was typed, or dropped before, may name a file that the run would replace.
      const mode = form.isEdited ? "preview" : next;
      const args = { source, ...form.fill(inputs) };
      if (next !== "ask" && mode !== "ask") run.start({ mode, args });
    },
  });
  const place = useEffectEvent((paths: string[]) => placing.mutate(paths));
  useEffect(() => {
    if (dropped) place(dropped);
  }, [dropped]);
  return placing;
}
