package table

import (
	"github.com/aws/aws-sdk-go-v2/aws"
)

// DynamoDB bills reads and writes by units of these sizes, and at least one for a request.
const (
	readUnit  = 4 << 10
	writeUnit = 1 << 10
)

// Usage is what has been asked of the table so far, by anyone.
type Usage struct {
	ItemsRead, BytesRead  int
	ReadUnits, WriteUnits float64
}

func units(size, unit int) float64 { return float64(max((size+unit-1)/unit, 1)) }

func (u *Usage) noteRead(items, size int, consistent *bool) {
	used := units(size, readUnit)
	if !aws.ToBool(consistent) {
		used /= 2
	}
	u.ItemsRead, u.BytesRead, u.ReadUnits = u.ItemsRead+items, u.BytesRead+size, u.ReadUnits+used
}

// noteWrite goes by the larger of the item's sizes before and after. A write whose condition fails is billed too.
func (u *Usage) noteWrite(before, after int) { u.WriteUnits += units(max(before, after), writeUnit) }

// Size is the bytes that are stored, with the 100 that DynamoDB adds for each item.
func (t *Table) Size() int {
	size := 0
	for _, p := range t.partitions {
		for _, stored := range p.rows {
			size += stored.size + 100
		}
	}
	return size
}
