// Timers use the time-stamp counter only if the kernel's list of clocks does not speak against it.
// REQUIRES: x86_64, root
// RUN: rm -rf %t && mkdir %t && cd %t && %with_api -I%root/runtime -I%root/runtime/include %s -o p
// RUN: export TALLY_LIVE=1 TALLY_FILE=live.tally
// RUN: list=/sys/devices/system/clocksource/clocksource0/available_clocksource
// RUN: with() { printf "$1" > list; rm -f live.tally; unshare --mount sh -c "mount --bind list $list && ./p"; }
// RUN: best=monotonic; if grep -qw nonstop_tsc /proc/cpuinfo; then best=counter; fi
// RUN: for clocks in 'tsc hpet \n' 'kvm-clock tsc acpi_pm \n' 'tsc refined-jiffies jiffies \n' ''; do \
// RUN:   test $(with "$clocks") = $best; done
// RUN: for clocks in 'hpet acpi_pm \n' 'hyperv_clocksource_tsc_page acpi_pm \n' 'hpet jiffies tsc \n'; do \
// RUN:   test $(with "$clocks") = monotonic; done

#include "image/layout.h"
#include "work.h"

int main(void) {
  tally_begin("timer");
  struct tally_image_header header;
  FILE *live = fopen("live.tally", "rb");
  REQUIRE(live && fread(&header, sizeof header, 1, live) == 1 && fclose(live) == 0);
  REQUIRE(header.clock != TALLY_CLOCK_UNUSED);
  puts(header.clock == TALLY_CLOCK_CPU ? "counter" : "monotonic");
  tally_end("timer");
}
