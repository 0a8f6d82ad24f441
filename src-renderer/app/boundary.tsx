import { Component, type ReactNode } from 'react';
import { t } from './language';

/** Keeps a fault in drawing one session from blanking the window, so that the others can still be opened. */
export class Boundary extends Component<{ children: ReactNode }, { detail?: string }> {
  override state: { detail?: string } = {};

  static getDerivedStateFromError(error: unknown): { detail: string } {
    return { detail: String(error) };
  }

  override render(): ReactNode {
    const { detail } = this.state;
    if (detail === undefined) return this.props.children;

    return (
      <p className="placeholder tone-bad" role="alert">
        {t('app.crashed', { detail })}
      </p>
    );
  }
}
