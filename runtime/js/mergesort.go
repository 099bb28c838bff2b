package js

import "slices"

// precedes reports whether the item at one index belongs before the item at another.
type precedes func(later, earlier int) bool

// longestInserted is the longest list that V8 sorts by insertion alone.
const longestInserted = 63

// mergeSort sorts indexes stably. Like V8, it only ever asks whether a later item precedes an earlier one, so comparators
// that never give 0, or never less than 0, have the outcome that they have in Node. On a short list it asks V8's very questions.
func mergeSort(order []int, before precedes) {
	mergeSortWith(order, make([]int, len(order)/2), before)
}

func mergeSortWith(order, spare []int, before precedes) {
	if len(order) <= longestInserted {
		insertionSort(order, before)
		return
	}
	middle := len(order) / 2
	mergeSortWith(order[:middle], spare, before)
	mergeSortWith(order[middle:], spare, before)
	if !before(order[middle], order[middle-1]) {
		return
	}
	left, right := spare[:copy(spare, order[:middle])], order[middle:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && before(right[0], left[0]) {
			order[i], right = right[0], right[1:]
		} else {
			order[i], left = left[0], left[1:]
		}
	}
}

// insertionSort takes the rising or falling run that two or more indexes begin with, and inserts the rest by bisection.
func insertionSort(order []int, before precedes) {
	done, falling := 2, before(order[1], order[0])
	for done < len(order) && before(order[done], order[done-1]) == falling {
		done++
	}
	if falling {
		slices.Reverse(order[:done])
	}
	for ; done < len(order); done++ {
		next, low, high := order[done], 0, done
		for low < high {
			if middle := (low + high) / 2; before(next, order[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(order[low+1:], order[low:done])
		order[low] = next
	}
}
