import './marketplaces.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Offer, Shelf } from '../../core/view-models/types';
import { matchingOffers } from '../../resources/translations/offer-search';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Field, isKey } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { mayHoldKey, useDraft } from '../drafts/use-draft';
import { InstallOutcome, useInstall } from './plugin-install';

const PAGE = 30;

export const Marketplaces = observer(function Marketplaces(): ReactElement {
  const view = useView('marketplaces', '');
  const shelves = view.state?.shelves ?? [];
  const offers = shelves.flatMap((shelf) => shelf.offers);

  return (
    <>
      <h4>{t('market.title')}</h4>
      {shelves.length > 0 ? (
        <ul className="settings-list" aria-label={t('market.title')}>
          {shelves.map((shelf) => (
            <ShelfRow key={shelf.name} shelf={shelf} />
          ))}
        </ul>
      ) : (
        <Placeholder view={view} empty={t('market.empty')} />
      )}
      <MarketplaceForm />
      {offers.length > 0 && <Offers offers={offers} />}
    </>
  );
});

const ShelfRow = observer(function ShelfRow({ shelf }: { shelf: Shelf }): ReactElement {
  const { name, source, kind, offers, problem } = shelf;
  const [done, setDone] = useState('');
  const [refreshing, removing] = [useAction(), useAction()];
  const failure = removing.problem ?? refreshing.problem;
  const isBusy = refreshing.isBusy || removing.isBusy;

  const refresh = (): void =>
    refreshing.run(async () => {
      setDone('');
      setDone(t('market.refreshed', { ...(await engine.call('marketplace.refresh', { name })) }));
    });

  return (
    <li className="market-row">
      <div>
        <span className="settings-name">
          <span>{visibleLine(name)}</span>
          {kind === 'claude' && <span className="badge">{t('market.fromClaude')}</span>}
        </span>
        <small>
          {t('market.count', { count: offers.length })} · {visibleLine(source)}
        </small>
        {problem && <span className="tone-bad">{say(problem)}</span>}
        {done && <output className="tone-good">{done}</output>}
      </div>
      {kind !== 'claude' && (
        <>
          <Button
            look="quiet"
            disabled={isBusy}
            aria-label={`${t('market.refresh')}: ${name}`}
            onClick={refresh}
          >
            {t(refreshing.isBusy ? 'market.refreshing' : 'market.refresh')}
          </Button>
          <Button
            look="quiet"
            disabled={isBusy}
            aria-label={`${t('extensions.action.remove')}: ${name}`}
            onClick={() => removing.run(() => engine.call('marketplace.remove', { name }))}
          >
            {t('extensions.action.remove')}
          </Button>
        </>
      )}
      {failure && <ProblemCard problem={failure} />}
    </li>
  );
});

const MarketplaceForm = observer(function MarketplaceForm(): ReactElement {
  const [from, setFrom, clear] = useDraft<string>(['plugins', 'marketplace'], '', mayHoldKey);
  const { run, problem, isBusy } = useAction();
  const canAdd = from.trim() !== '' && !isBusy;
  const add = (): void => run(() => engine.call('marketplace.add', { from }).then(clear));

  const action = (
    <Button disabled={!canAdd} onClick={add}>
      {t(isBusy ? 'market.adding' : 'market.add')}
    </Button>
  );
  return (
    <div className="extension-form">
      <Field label={t('market.source')} hint={t('market.hint')} action={action}>
        <input
          className="input"
          spellCheck={false}
          placeholder={t('market.example')}
          value={from}
          onChange={({ target }) => setFrom(target.value)}
          onKeyDown={(event) => isKey(event, 'Enter') && canAdd && add()}
        />
      </Field>
      {problem && <ProblemCard problem={problem} />}
    </div>
  );
});

const Offers = observer(function Offers({ offers }: { offers: Offer[] }): ReactElement {
  const [query, setQuery] = useDraft<string>(['plugins', 'search'], '');
  const [count, setCount] = useState(PAGE);
  const found = matchingOffers(offers, query);
  const label = t('market.search', { count: offers.length });

  const search = (text: string): void => {
    setQuery(text);
    setCount(PAGE);
  };
  return (
    <div className="extension-form market-offers">
      <input
        className="input"
        type="search"
        spellCheck={false}
        aria-label={label}
        placeholder={label}
        value={query}
        onChange={({ target }) => search(target.value)}
      />
      {found.length === 0 ? (
        <output className="placeholder">{t('market.noMatch')}</output>
      ) : (
        <ul className="settings-list" aria-label={t('market.offers')}>
          {found.slice(0, count).map((offer) => (
            <OfferRow key={offer.id} offer={offer} />
          ))}
        </ul>
      )}
      {found.length > count && (
        <Button onClick={() => setCount(count + PAGE)}>
          {t('market.more', { count: found.length - count })}
        </Button>
      )}
    </div>
  );
});

const OfferRow = observer(function OfferRow({ offer }: { offer: Offer }): ReactElement {
  const { id, name, description, category, state } = offer;
  const install = useInstall(id);
  const action = t(state === 'installed' ? 'market.update' : 'pluginForm.install');
  const isInstalled = state === 'installed' || state === 'claude';
  const busy = t(state === 'installed' ? 'market.updating' : 'pluginForm.installing');

  // "Installed" must not outlast a removal.
  const [stateBefore, setStateBefore] = useState(state);
  if (state !== stateBefore) {
    setStateBefore(state);
    if (state === 'available') install.reset();
  }

  return (
    <li className="market-row">
      <div>
        <span className="settings-name">
          <span>{visibleLine(name)}</span>
          {state !== 'available' && (
            <span className={isInstalled ? 'badge' : 'badge is-plain'}>{t(`market.state.${state}`)}</span>
          )}
        </span>
        {description && <span className="extension-about">{visibleLine(description)}</span>}
        <small>{visibleLine([id.slice(name.length + 1), category].filter(Boolean).join(' · '))}</small>
      </div>
      {(state === 'available' || state === 'installed') && (
        <Button
          disabled={install.isBusy}
          aria-label={`${action}: ${visibleLine(name)}`}
          onClick={() => install.start()}
        >
          {install.isBusy ? busy : action}
        </Button>
      )}
      <InstallOutcome of={install} />
    </li>
  );
});
