import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

import { Button } from "@/components/Button";
import { spell } from "@/components/Keys";

interface Props extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

export function IconButton({ icon: Icon, label, keys, ...button }: Props) {
  return (
    <Button
      variant="quiet"
      aria-label={label}
      title={keys ? `${label} (${spell(keys)})` : label}
      {...button}
    >
      <Icon />
    </Button>
  );
}
