package store

import "time"

// Partitions. Each has one writer, which lets IAM hold the functions to their own records.
const (
	// The roller writes these.
	StatePartition      = "state"
	CachePartition      = "cache"
	GateConfigPartition = "card"
	HistoryPartition    = "history"
	// The roller writes this one; control only asks it for a pass.
	SchedulePartition = "agenda"
	// Control writes these.
	OrdersPartition   = "orders"
	RequestsPartition = "requests"
	// The Terraform module writes this one.
	InstallPartition = "install"
	// The gate writes these, each followed by an instance id or a group's name.
	BootPartition    = "boot#"
	VerdictPartition = "verdict#"
	// No group's name may hold a colon, so this one is apart from theirs, and under the same permission.
	newsPartition = VerdictPartition + ":news"
)

// SortableTime writes a time so that sort keys fall in the order of time.
func SortableTime(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
