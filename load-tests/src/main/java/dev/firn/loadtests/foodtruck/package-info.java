/** The food-truck benchmark: five dynamic tables over orders and their lines. */
@NullMarked
package dev.firn.loadtests.foodtruck;

import org.jspecify.annotations.NullMarked;
