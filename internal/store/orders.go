package store

import (
	"context"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
)

const orderPrefix = "order#"

// OrdersAndOverrides are people's pauses, bypasses and quarantines, and their recent orders, oldest first.
type OrdersAndOverrides struct {
	Overrides  directive.Overrides
	Orders     []directive.Order
	Unreadable []Unreadable
}

// AddOrder stores an order for the roller, as several with one id if its workloads do not fit in an item.
// A repeat, with the same id and time, changes nothing.
func (t *Table) AddOrder(ctx context.Context, order directive.Order) error {
	for i, names := range SplitNames(order.Workloads) {
		key := Key{OrdersPartition, orderPrefix + SortableTime(order.At) + "#" + order.ID}
		if order.Workloads = names; i > 0 {
			key.Sort += "#" + strconv.Itoa(i)
		}
		if err := Append(ctx, t, key, order, order.At.Add(2*rollout.OrderMemory)); err != nil {
			return err
		}
	}
	return nil
}

// Orders reads the orders and overrides in one query. Overrides that cannot be read are an error:
// they may hold a pause.
func (t *Table) Orders(ctx context.Context) (OrdersAndOverrides, error) {
	var all OrdersAndOverrides
	var overridesErr error
	err := t.each(ctx, Range{Partition: OrdersPartition}, func(found item) {
		switch key := keyOf(found); {
		case key == overridesKey:
			var record *Record[directive.Overrides]
			if record, overridesErr = decode[directive.Overrides](found); overridesErr == nil {
				all.Overrides = record.Value
			}
		case strings.HasPrefix(key.Sort, orderPrefix):
			if record := decodeOrNote[directive.Order](found, &all.Unreadable); record != nil {
				all.Orders = append(all.Orders, record.Value)
			}
		}
	})
	if err != nil {
		return OrdersAndOverrides{}, err
	}
	return all, overridesErr
}
