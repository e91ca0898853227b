package main

import (
	"fmt"
	"slices"
	"time"
)

const tableHead = "| What | Measured | Baseline | Result | Target | Met |\n|---|--:|--:|--:|--:|---|"

// figure is one row of the table.
type figure struct{ what, measured, baseline, result, target, met string }

func (f figure) String() string {
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", f.what, f.measured, f.baseline, f.result, f.target, f.met)
}

func amount(value float64, unit string) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}

func verdict(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

func ratio(what string, measured, baseline float64, unit string, most float64) figure {
	return figure{
		what, amount(measured, unit), amount(baseline, unit),
		fmt.Sprintf("%.2f×", measured/baseline), fmt.Sprintf("≤ %g×", most), verdict(measured/baseline <= most),
	}
}

func under(what string, measured float64, unit string, limit float64) figure {
	return figure{what: what, measured: amount(measured, unit), target: "< " + amount(limit, unit), met: verdict(measured < limit)}
}

// action does one timed thing. The round lets it pick a fresh card.
type action func(round int) error

// race returns the median milliseconds of two actions. They take turns, so that a
// change in the machine's load falls on both.
func race(rounds int, a, b action) (aTook, bTook float64, err error) {
	const warmUps = 2
	var took [2][]float64
	for round := range warmUps + rounds {
		for side, act := range []action{a, b} {
			start := time.Now()
			if err := act(round); err != nil {
				return 0, 0, err
			}
			took[side] = append(took[side], time.Since(start).Seconds()*1000)
		}
	}
	return median(took[0][warmUps:]), median(took[1][warmUps:]), nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
