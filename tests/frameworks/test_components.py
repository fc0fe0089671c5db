from graph.marked_project import check

CART = """
//- cart.ts
export class Row { total() { return 1; } }
export function rows(): Row[] { return []; }
export function format(amount: number) { return ""; }
"""


def test_a_vue_template_uses_its_script_and_other_components():
    check(CART + """
//- components/base/Button.vue
<template><button><slot /></button></template>
//- components/PriceTag.vue
<script>
export default defineComponent({
  methods: { round() {} },
  computed: { label() {} },
})
</script>
<template>
  <b @click="round(1)" />  //=> components/PriceTag.vue:default.round
  {{ label }}  //=> references components/PriceTag.vue:default.label
</template>
//- Pay.vue
<template>
  <button @click="settle">pay</button>  //=> references Pay.vue:settle
  <price-tag />  //=> references components/PriceTag.vue:PriceTag
  <BaseButton />  //=> references ~components/base/Button.vue:Button
  <li v-for="(row, at) in rows()"
      :class="{ big: row.total() > 1, small: !at }">  //=> cart.ts:Row.total
    <Menu #item="{ settle }">{{ settle() }}<br></Menu>  //=>
    {{ format(settle()) }}  //=> cart.ts:format, Pay.vue:settle
  </li>
  <!-- {{ settle() }} -->  //=>
  <a title="settle()" @click="unknown.go()" />  //=> ?go
  {{ chosen.total() }}  //=> cart.ts:Row.total
</template>
<script setup>
import { format, rows, Row } from './cart'
import PriceTag from './components/PriceTag.vue'
function settle() {}
defineProps<{ chosen: Row }>()
</script>
""")  # fmt: skip


def test_svelte_markup_uses_its_script():
    check(CART + """
//- Tag.svelte
<b>it's a tag</b>
//- Pay.svelte
<script>
  import { format, rows } from './cart';
  import Tag from './Tag.svelte';
  const user = writable();
  function settle() {}
  function focus() {}
</script>
<button on:click={settle}>pay</button>  //=> references Pay.svelte:settle
<input use:focus>  //=> references Pay.svelte:focus
{#each rows() as row, at (row)}  //=> cart.ts:rows
  {@const sum = row.total()}  //=> cart.ts:Row.total
  <Tag text="a {format(sum)}" />  //=> cart.ts:format
{:else}
  <Tag />  //=> references Tag.svelte:Tag
{/each}
{#await later then settle}{settle()}{/await}  //=>
{#if $user}{/if}  //=> references Pay.svelte:user
<style>b { color: format(1) }</style>  //=>
""")  # fmt: skip


def test_astro_has_front_matter_and_markup():
    check(CART + """
//- Card.astro
<div />
//- pages/shop.astro
---
import Card from '../Card.astro';
import { format, rows } from '../cart';
const all = rows();  //=> cart.ts:rows
---
<Card />  //=> references Card.astro:Card
{all.map((row) => (
  <Card title={format(row.total())}>it's here</Card>  //=> cart.ts:format, cart.ts:Row.total
))}
""")  # fmt: skip
