import { expect, it } from 'vitest';
import { factsOf, firstTestOf, inTest } from './sample.js';

it.each([
  ['error', 'expect(register(GUEST).ok).toBeFalsy()'],
  ['error', 'expect(register(GUEST).error).not.toBeNull()'],
  ['error', 'try { nightlyRate(0) } catch (thrown) { expect(thrown.code).toBe(7) }'],
  ['error', "await require('supertest')(fullHotel()).get('/').expect(404)"],
  [undefined, 'expect(register(GUEST).ok).toBe(true)'],
  [undefined, 'expect(register(GUEST).error).toBeNull()'],
  [undefined, 'expect(register(GUEST)).not.toBeInstanceOf(Error)'],
  [undefined, 'try { nightlyRate(1) } catch { expect.fail() }'],
  ['empty', 'expect(fullHotel().size).toBe(0)'],
  ['empty', 'expect(fullHotel().names()).to.be.empty'],
  [undefined, 'expect(fullHotel().size).toBe(1)'],
  [undefined, 'expect(nightlyRate(1)).toBe(0)'],
  [undefined, 'expect(fullHotel().names()).not.toEqual([])'],
  [
    'internal-call',
    "const hotel = new Hotel(); const spy = vi.spyOn(hotel, 'lookUp'); hotel.names(); expect(spy.callCount).toBe(1)",
  ],
  [undefined, "const spy = vi.spyOn(audit, 'record'); register(GUEST); expect(spy.mock.calls).toEqual([['Ana']])"],
  [
    undefined,
    "const mailer = new Mailer(); vi.spyOn(mailer, 'send'); openHotel({ mailer }); expect(mailer.send).toBeCalled()",
  ],
  ['presence', "render(<Hotel />); expect(screen.getByTestId('lobby')).toBeInTheDocument()"],
  ['presence', 'expect(render(<Hotel floors={3} />).container).toBeDefined()'],
  [undefined, "render(<Hotel floors={3} />); expect(screen.getByTestId('lobby')).toBeInTheDocument()"],
  [undefined, "render(<Hotel />); expect(screen.getByRole('link', { name: 'Book' })).toBeInTheDocument()"],
  [undefined, "render(<Hotel />); expect(screen.getByText('Lobby')).toBeInTheDocument()"],
  [undefined, "render(<Hotel />); expect(screen.queryByRole('alert')).not.toBeInTheDocument()"],
  [undefined, "render(<Hotel />); fireEvent.click(door); expect(screen.getByRole('alert')).toBeInTheDocument()"],
  [undefined, "fullHotel(); expect(screen.getByRole('alert')).toBeInTheDocument()"],
  ['style', "expect(render(<Hotel />).container).toHaveClass('tower')"],
  ['style', 'expect(render(<Hotel />).container).toHaveClass()'],
  ['style', 'expect(render(<Hotel />).container).toHaveStyle({ top: 0 })'],
  ['style', 'expect(render(<Hotel />).container.className).toMatch(/tower/)'],
  [undefined, 'expect(render(<Hotel className={given} />).container).toHaveClass(given)'],
  [undefined, "expect(render(<Hotel className='tower' />).container).toHaveClass('tower')"],
])('gives the topic %s to %j', (topic, body) => {
  const imports = "import { Hotel, Mailer, nightlyRate, openHotel, register } from '../src/rooms';";
  const more = "import { audit } from '../src/audit'; import { GUEST, fullHotel } from './helpers';";
  const [{ tests }] = factsOf({ 'test/hotel.test.tsx': imports + more + inTest(body) });
  expect(tests[0].checks.map((check) => check.topic)).toEqual([topic]);
});

it.each([
  ['names', 'new Hotel().names().map(slug).length'],
  ['names', `new Hotel().names()${'.next'.repeat(11)}`],
  [undefined, `new Hotel().names()${'.next'.repeat(12)}`],
  [undefined, 'fullHotel().size'],
  [undefined, 'settings.currency'],
])('names %s as the call behind %s', (callee, actual) => {
  expect(firstTestOf(inTest(`expect(${actual}).toBe(1)`)).checks.map((check) => check.callee)).toEqual([callee]);
});
