import './styles/tokens.css';
import './styles/base.css';
import { createRoot } from 'react-dom/client';
import { followHost } from './app/actions';
import { App } from './app/app';
import { applyAppearance } from './app/appearance';
import { bindActions } from './palette/bind-actions';
import './styles/touch.css';

applyAppearance();
followHost();
bindActions();

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
