package gen

import (
	"math/bits"

	"pgregory.net/rapid"
)

const maxSteps = 6

// plan holds all of a program's randomness. A draw from rapid costs as much as fifty choices
// and favours small numbers, so each one seeds the dice for a whole part of the program.
// Changing one word, as a fuzzer or a shrinker does, leaves the other parts as they were.
type plan struct {
	mix, shape uint64
	salt       uint64 // keeps the small words that rapid repeats from meaning the same each time
	steps      [maxSteps]step
}

// step is one idiom. Zero ends the program, or leaves the idiom undisturbed.
type step struct{ idiom, disturbance uint64 }

var (
	words = rapid.Uint64()
	plans = rapid.Custom(func(t *rapid.T) plan {
		p := plan{mix: words.Draw(t, "mix"), shape: words.Draw(t, "shape"), salt: words.Draw(t, "salt")}
		for i := range p.steps {
			p.steps[i] = step{words.Draw(t, "idiom"), words.Draw(t, "disturbance")}
			if p.steps[i].idiom == 0 {
				break
			}
		}
		return p
	})
)

// seededPlan is the only use of Example, whose output rapid does not promise to keep; a golden
// test pins it. Example retries after a panic, so programs are built outside it.
func seededPlan(seed uint64) plan {
	p := plans.Example(int(seed))
	p.salt ^= seed
	// A campaign has no use for the simplest program thousands of times over.
	p.shape |= 1
	p.steps[0].idiom |= 1
	return p
}

// dice makes fair choices from one word. The zero dice always make the first choice, so list
// the simplest one first.
type dice struct{ state uint64 }

func newDice(word, salt uint64) dice {
	if word == 0 {
		return dice{}
	}
	return dice{hash(word) ^ hash(^salt) | 1}
}

// hash is the output function of SplitMix64. It maps 0 to 0.
func hash(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (d *dice) bits() uint64 {
	if d.state != 0 {
		d.state += 0x9e3779b97f4a7c15
	}
	return hash(d.state)
}

// below returns a number from 0 to n-1.
func (d *dice) below(n int) int {
	hi, _ := bits.Mul64(d.bits(), uint64(n))
	return int(hi)
}

// between returns a number from lo to hi.
func (d *dice) between(lo, hi int) int { return lo + d.below(hi-lo+1) }

// oneIn is true one time in n.
func (d *dice) oneIn(n int) bool { return d.below(n) == n-1 }

// pick returns one of the choices. Repeat a choice to make it likelier.
func pick[T any](d *dice, choices ...T) T { return choices[d.below(len(choices))] }

// order returns the numbers below n: mostly rising, else falling or shuffled.
func (d *dice) order(n int) []int {
	order := make([]int, n)
	style := d.below(5)
	for i := range order {
		order[i] = i
		switch style {
		case 3:
			order[i] = n - 1 - i
		case 4:
			k := d.below(i + 1)
			order[i], order[k] = order[k], i
		}
	}
	return order
}
