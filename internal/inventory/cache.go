package inventory

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	// cacheFormat must go up when an entry's meaning changes, the lint's rules included.
	cacheFormat = 3
	// Entries last for shortestLife and a share of lifeSpread, so that a fleet's do not all end in one survey.
	shortestLife = 30 * 24 * time.Hour
	lifeSpread   = 7 * 24 * time.Hour
)

// keyPrefix keeps releases that analyse differently out of each other's entries.
var keyPrefix = fmt.Sprintf("%d.%d/", cacheFormat, binding.Version)

// entry is one cached fact. Exactly one of its pointers is set.
type entry struct {
	Read         time.Time           `json:"read"`
	Stack        *stackFacts         `json:"stack,omitempty"`
	Source       *sourceFacts        `json:"source,omitempty"`
	InstanceType *cloud.InstanceType `json:"instance_type,omitempty"`
	Image        *imageFacts         `json:"image,omitempty"`
	Versions     *versionCount       `json:"versions,omitempty"`
}

// cache mirrors the table's cache partition. Losing any of it costs only calls.
type cache struct {
	table   *store.Table
	records map[string]*store.Record[entry]
	// loaded is set once the whole partition has been read, after which a miss needs no call.
	loaded bool
}

// load reads the partition the first time, and drops what has expired each time.
func (c *cache) load(ctx context.Context, now time.Time) error {
	if !c.loaded {
		// A damaged entry is a miss like any other.
		records, _, err := store.List[entry](ctx, c.table, store.Prefixed(store.CachePartition, keyPrefix))
		if err != nil {
			return fmt.Errorf("reading the cache: %w", err)
		}
		for _, record := range records {
			c.records[record.Key.Sort] = record
		}
		c.loaded = true
	}
	maps.DeleteFunc(c.records, func(_ string, record *store.Record[entry]) bool { return !now.Before(record.Expires) })
	return nil
}

// recall returns the entry, or the zero one.
func (p *pass) recall(ctx context.Context, name string) entry {
	key := keyPrefix + name
	record := p.cache.records[key]
	if record == nil && !p.cache.loaded {
		// A Look on a cold start needs a few entries, not the fleet's.
		if found, err := store.Get[entry](ctx, p.cache.table, store.Key{Partition: store.CachePartition, Sort: key}); err == nil {
			record, p.cache.records[key] = found, found
		}
	}
	if record == nil || !p.clock.Now().Before(record.Expires) {
		return entry{}
	}
	return record.Value
}

// hold keeps an entry in memory only.
func (p *pass) hold(name string, value entry) *store.Record[entry] {
	key := keyPrefix + name
	record := p.cache.records[key]
	if record == nil {
		record = &store.Record[entry]{Key: store.Key{Partition: store.CachePartition, Sort: key}}
		p.cache.records[key] = record
	}
	spread := time.Duration(crc32.ChecksumIEEE([]byte(name))) * time.Second % lifeSpread
	record.Value, record.Expires = value, value.Read.Add(shortestLife+spread)
	return record
}

// remember keeps an entry in memory and in the table. A failed write does not fail the read that led to it.
func (p *pass) remember(ctx context.Context, name string, value entry) {
	record := p.hold(name, value)
	if !p.SaveCache || p.unsaved != nil {
		return
	}
	err := store.Save(ctx, p.cache.table, record)
	if errors.Is(err, store.ErrConflict) {
		// Another instance of the function wrote it, or it has expired but is still in the table.
		var present *store.Record[entry]
		if present, err = store.Get[entry](ctx, p.cache.table, record.Key); err == nil {
			present.Value, present.Expires = record.Value, record.Expires
			p.cache.records[record.Key.Sort] = present
			err = store.Save(ctx, p.cache.table, present)
		}
	}
	if fault := cloud.FaultOf(err); fault != nil && fault.Kind == fleet.Denied {
		p.unsaved = fault
	}
}
