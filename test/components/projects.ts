import { makeProject } from '../support/project.js';

const config = (plugin, from, more = '') => `import ${plugin} from '${from}';
export default { plugins: [${plugin.replace(/[{} ]/g, '')}()], ${more}test: { environment: 'jsdom' } };
`;

export const VUE = {
  'vitest.config.js': config('vue', '@vitejs/plugin-vue'),
  'src/SeatPicker.vue': `<script setup lang="ts">
import SeatBadge from './SeatBadge.vue';
const FEW = 3;
const props = withDefaults(defineProps<{ free: number; few?: number }>(), { few: FEW });
const taken = defineModel<number>({ default: 0 });
function take(): void {
  if (taken.value >= props.free) return;
  taken.value += 1;
}
</script>

<template>
  <button :class="{ full: taken === free }" @click="take">Take</button>
  <p v-if="free - taken < few">{{ taken > 0 ? 'Hurry' : 'Few left' }}</p>
  <seat-badge :seats="taken" />
</template>
`,
  'src/SeatBadge.vue': `<template><b v-show="seats !== 0">{{ label }}</b></template>
<script>
export default {
  props: ['seats'],
  computed: {
    label() {
      return this.seats > 1 ? 'seats' : 'seat';
    },
  },
};
</script>
`,
  'src/Closed.vue': `<template><p>{{ until > 9 ? 'Late' : until }}</p></template>
<script>
import { defineComponent } from 'vue';
const Closed = defineComponent({ props: ['until'] });
export default Closed;
</script>
`,
  'src/SoldOut.vue': `<template><p>{{ $attrs.show || 'The show' }} is sold out</p></template>\n`,
  'test/SeatPicker.test.js': `import { expect, test } from 'vitest';
import { createApp, nextTick } from 'vue';
import Closed from '../src/Closed.vue';
import SeatPicker from '../src/SeatPicker.vue';
import SoldOut from '../src/SoldOut.vue';

async function shown(free, clicks) {
  const host = document.createElement('div');
  createApp(SeatPicker, { free }).mount(host);
  for (let click = 0; click < clicks; click++) host.querySelector('button').click();
  await nextTick();
  return { host, Closed, SoldOut };
}

test('urges on once a seat is taken', async () => {
  expect((await shown(2, 1)).host.querySelector('p').textContent).toBe('Hurry');
});
test('takes no more seats than are free', async () => {
  expect((await shown(1, 2)).host.querySelector('b').textContent).toBe('seat');
});
test('does not warn while there are plenty', async () => {
  expect((await shown(9, 0)).host.querySelector('p')).toBeNull();
});
`,
};

export const SVELTE = {
  'vitest.config.js': config('{ svelte }', '@sveltejs/vite-plugin-svelte', "resolve: { conditions: ['browser'] }, "),
  'src/Basket.svelte': `<script lang="ts">
  import Total from './Total.svelte';
  let { prices, limit = $bindable(3) }: { prices: number[]; limit?: number } = $props();
  let extra = $state(0);
  const count = $derived(prices.length + extra);
</script>

<button onclick={() => (extra += 1)} class:full={count >= limit}>Add</button>
{#if count > limit}<p>Too many</p>{/if}
<Total {prices} />
`,
  'src/Total.svelte': `<script>
  export let prices = [];
  $: sum = prices.reduce((all, price) => all + price, 0);
</script>

<b>{sum < 10 ? sum + 2 : sum}</b>
`,
  'test/Basket.test.js': `import { flushSync, mount } from 'svelte';
import { expect, test } from 'vitest';
import Basket from '../src/Basket.svelte';

function shown(prices) {
  const target = document.createElement('div');
  mount(Basket, { target, props: { prices } });
  flushSync();
  return target;
}

test('charges postage on a small basket', () => {
  expect(shown([1, 3]).querySelector('b').textContent).toBe('6');
});
test('refuses a fourth item', () => {
  expect(shown([5, 5, 5, 5]).querySelector('p').textContent).toBe('Too many');
});
`,
};

const PACKAGES = ['vitest', 'vite', 'jsdom', 'vue', '@vitejs/plugin-vue', 'svelte', '@sveltejs/vite-plugin-svelte'];

export const componentProject = (files) => makeProject(files, { packages: PACKAGES });
