import { useState } from "react";

import { call, type Review } from "@/api";

export interface Question {
  review: Review;
  answer: (allowed: boolean) => void;
}

/** Asks for a grant that the user hasn't given yet. Show `question` in a `GrantDialog`. */
export function useConsent() {
  const [question, setQuestion] = useState<Question | null>(null);

  /** Resolves to whether it is granted. */
  async function obtain(review: Review): Promise<boolean> {
    if (review.granted) return true;
    const allowed = await new Promise<boolean>((answer) => setQuestion({ review, answer }));
    setQuestion(null);
    if (allowed) await call("grant", { fingerprint: review.fingerprint });
    return allowed;
  }

  return { question, obtain };
}
