#pragma once

int release_of_tfmem();
