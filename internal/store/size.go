package store

import "encoding/json"

const (
	// LargestBody stays under DynamoDB's 400 KB an item.
	LargestBody = 350 << 10
	// namesPerItem, in bytes, leaves room beside the names for two copies of the largest request.
	namesPerItem = 200 << 10
)

// SplitNames cuts a list that grows with the fleet into parts that each fit in an item. There is at least one.
func SplitNames(names []string) (parts [][]string) {
	first, size := 0, 0
	for i, name := range names {
		encoded, _ := json.Marshal(name) // only a string
		if size += len(encoded) + 1; size > namesPerItem {
			parts, first, size = append(parts, names[first:i]), i, len(encoded)
		}
	}
	return append(parts, names[first:])
}
