import { useEffect, useState } from 'react';
import type { FolderTrust, Problem } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { problemOf } from '../app/use-action';

interface Review {
  state?: FolderTrust;
  failure?: Problem;
}

/** Reads a folder's own settings once, so that they stay as they are while the user reads them. */
export function useReview(path: string): Review {
  const [review, setReview] = useState<Review>({});

  useEffect(() => {
    engine.call('folder.review', { path }).then(
      (state) => setReview({ state }),
      (error: unknown) => setReview({ failure: problemOf(error) }),
    );
  }, [path]);
  return review;
}
