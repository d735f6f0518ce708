/** A small JavaScript project with one gap of each kind, written with tabs, double quotes, globals and no semicolons. */
export const SHOP = {
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  'vitest.config.js': 'export default { test: { globals: true } }\n',
  'src/basket.js': `export class Basket {
	#count = 0
	add(quantity) {
		if (quantity > 12) return false
		this.#count += quantity
		return true
	}
	get count() {
		return this.#count
	}
}

function isBulky(litres) {
	return litres >= 30 * 4
}

export async function carrierFor(parcel) {
	await new Promise((resolve) => setTimeout(resolve, 1))
	return isBulky(parcel.width * parcel.depth) ? "freight" : "post"
}

export function larger(first, second) {
	return [first, second][first > second ? 0 : 1]
}
`,
  'src/outside.js': `import { rmSync } from "node:fs"

export function discard(file) {
	if (file.length > 200) return false
	rmSync(file, { force: true })
	return true
}

export function isFresh(since) {
	return Date.now() - since < 5000
}

export function roll(sides) {
	return sides > 1 && Math.random() >= 0
}

export function isLate(ms) {
	return new Date(ms).getHours() > 21
}
`,
  'src/times.js': `export function hourOf(time) {
	if (typeof time === "number") return new Date(time).getHours()
	return time.length > 4 ? Number(time.slice(0, 2)) : 0
}

let offset
export function isShifted(hours) {
	offset ??= new Date(0).getTimezoneOffset()
	return hours + offset / 60 > 12
}

export function isLate(hours) {
	globalThis.keptOffset ??= new Date(0).getTimezoneOffset()
	return hours + globalThis.keptOffset / 60 > 20
}
`,
  'src/epoch.js': `const EPOCH = new Date(2020, 0, 1).getTime()

export function since(ms) {
	return ms > 5 ? ms - EPOCH : 0
}
`,
  'spec/epoch.spec.js': `import { since } from "../src/epoch"

it("counts nothing at the start", () => {
	expect(since(0)).toBe(0)
})
`,
  'spec/times.spec.js': `import { hourOf, isShifted } from "../src/times"

it("reads the hour", () => {
	expect([hourOf(0) < 24, hourOf("22:41"), hourOf("")]).toEqual([true, 22, 0])
})

it("tells a shifted hour", () => {
	expect([isShifted(90), isShifted(-90)]).toEqual([true, false])
})
`,
  'spec/basket.spec.js': `import { Basket, carrierFor, larger } from "../src/basket"

describe("basket", () => {
	it("counts what is added", () => {
		const basket = new Basket()
		expect([basket.add(2), basket.add(20), basket.count]).toEqual([true, false, 2])
	})

	it("picks a carrier by size", async () => {
		expect([await carrierFor({ width: 2, depth: 3 }), await carrierFor({ width: 20, depth: 30 })]).toEqual(["post", "freight"])
	})

	it("gives the larger of two numbers", () => {
		expect([larger(3, 4), larger(4, 3)]).toEqual([4, 4])
	})
})
`,
  'spec/outside.spec.js': `import { discard, isFresh, roll } from "../src/outside"

it("discards a file that is not there", () => {
	expect(discard("receipt.txt")).toBe(true)
})

it("finds the year 1970 stale", () => {
	expect(isFresh(0)).toBe(false)
})

it("rolls a die", () => {
	expect(roll(6)).toBe(true)
})
`,
};
