// The elementary functions, within 2 ulp. They use only operations that IEEE 754 defines exactly,
// so unlike the platform's they give the same bits everywhere. Special values are as in C's Annex
// F.
#ifndef MT_BASE_ELEMENTARY_H
#define MT_BASE_ELEMENTARY_H

double mt_math_sin(double x);
double mt_math_cos(double x);
double mt_math_tan(double x);
double mt_math_asin(double x);
double mt_math_acos(double x);
double mt_math_atan2(double y, double x);
double mt_math_exp(double x);
double mt_math_log(double x);
double mt_math_pow(double x, double y);
double mt_math_hypot(double x, double y);

#endif
